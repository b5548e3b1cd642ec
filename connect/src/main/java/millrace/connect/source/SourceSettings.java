package millrace.connect.source;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Map;
import millrace.app.file.Place;
import millrace.app.file.ReplicationFile;
import millrace.app.file.WrongInputException;
import millrace.connect.Shell;
import millrace.engine.setup.Conduct;
import millrace.engine.setup.Settings;
import millrace.kafka.Cluster;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;

/**
 * What the user has asked of a source connector.
 *
 * @param timeOut that of the worker's transactions
 */
record SourceSettings(String name, Place source, String topicPrefix, Settings settings, Duration timeOut) {
    private static final String SOURCE = "source";
    private static final String PREFIX = "topic.prefix";
    private static final String SETTINGS = "settings";
    private static final String TIME_OUT = "producer.override.transaction.timeout.ms";

    static final ConfigDef KEYS = new ConfigDef()
            .define(
                    SOURCE,
                    ConfigDef.Type.PASSWORD,
                    Importance.HIGH,
                    "The database, as in postgresql://user:password@host/database.")
            .define(PREFIX, ConfigDef.Type.STRING, Importance.HIGH, "What the name of each table's topic starts with.")
            .define(
                    SETTINGS,
                    ConfigDef.Type.STRING,
                    "",
                    Importance.MEDIUM,
                    "Keys of a replication file, as in {tables: [orders], load: none}.");

    private static final Map<String, String> REQUIRED = Map.of(
            "exactly.once.support", "required",
            "transaction.boundary", "connector");

    /** Few enough changes to pass through a worker well within its time-out. */
    private static final long UNIT_BYTES = 8 << 20;

    static SourceSettings of(Map<String, String> given) {
        Shell.confirmNone(faults(given));
        Settings settings = settings(given);
        return new SourceSettings(
                requireNonNull(given.get("name")),
                source(given),
                requireNonNull(given.get(PREFIX)),
                settings.with(settings.apply().within(UNIT_BYTES, 1)),
                Duration.ofMillis(
                        Long.parseLong(given.getOrDefault(TIME_OUT, "60000").strip())));
    }

    /** By key, what is wrong beyond what {@link #KEYS} finds. */
    static Map<String, String> faults(Map<String, String> given) {
        Map<String, String> faults = Shell.faults(given, REQUIRED);
        if (!Cluster.isTopicPrefix(given.getOrDefault(PREFIX, ""))) {
            faults.put(PREFIX, "topic.prefix has letters, digits, dots, dashes and underscores");
        }
        try {
            Place source = source(given);
            if (source.isStage()
                    || !source.address().isOfServer()
                    || source.address().scheme().equals("kafka")) {
                faults.put(SOURCE, "the source is a PostgreSQL, MySQL or MariaDB database");
            }
        } catch (WrongInputException e) {
            faults.put(SOURCE, String.valueOf(e.getMessage()));
        }
        try {
            Settings settings = settings(given);
            if (settings.conduct().mode() != Conduct.Mode.MIRROR
                    || !settings.scripts().isEmpty()) {
                faults.put(SETTINGS, "a connector has no `mode` and no `script`; `millrace run` has them");
            }
        } catch (WrongInputException e) {
            faults.put(SETTINGS, String.valueOf(e.getMessage()));
        }
        return faults;
    }

    private static Place source(Map<String, String> given) {
        return Place.parse(given.getOrDefault(SOURCE, ""), SOURCE);
    }

    private static Settings settings(Map<String, String> given) {
        String text = given.getOrDefault(SETTINGS, "");
        return text.isBlank() ? Settings.DEFAULT : ReplicationFile.readSettings(text, SETTINGS);
    }
}
