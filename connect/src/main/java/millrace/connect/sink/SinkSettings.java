package millrace.connect.sink;

import static java.util.Objects.requireNonNull;

import java.util.Locale;
import java.util.Map;
import millrace.app.file.Place;
import millrace.app.file.WrongInputException;
import millrace.connect.Shell;
import millrace.engine.setup.Settings.LoadMode;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;

/** What the user has asked of a sink. */
record SinkSettings(String name, Place source, Place target, LoadMode load) {
    static final ConfigDef KEYS = new ConfigDef()
            .define(
                    "source",
                    ConfigDef.Type.PASSWORD,
                    Importance.HIGH,
                    "The brokers and the topic prefix, as in kafka://host:9092/shop. They are asked about offsets and schemas.")
            .define(
                    "target",
                    ConfigDef.Type.PASSWORD,
                    Importance.HIGH,
                    "The database, as in postgresql://user:password@host/database.")
            .define(
                    "load",
                    ConfigDef.Type.STRING,
                    "auto",
                    ConfigDef.ValidString.in("auto", "replace", "none"),
                    Importance.MEDIUM,
                    "For a table that holds rows at first: auto stops, replace empties it, and none keeps them.");

    private static final Map<String, String> REQUIRED = Map.of("consumer.override.isolation.level", "read_committed");

    static SinkSettings of(Map<String, String> given) {
        Shell.confirmNone(faults(given));
        AbstractConfig config = new AbstractConfig(KEYS, given, false);
        return new SinkSettings(
                requireNonNull(given.get("name")),
                Place.parse(config.getPassword("source").value(), "source"),
                Place.parse(config.getPassword("target").value(), "target"),
                LoadMode.valueOf(config.getString("load").toUpperCase(Locale.ROOT)));
    }

    /** By key, what is wrong beyond what {@link #KEYS} finds. */
    static Map<String, String> faults(Map<String, String> given) {
        Map<String, String> faults = Shell.faults(given, REQUIRED);
        for (String key : new String[] {"source", "target"}) {
            try {
                Place place = Place.parse(given.getOrDefault(key, ""), key);
                if (place.isStage()
                        || place.address().isOfFile()
                        || place.address().scheme().equals("kafka") != key.equals("source")) {
                    faults.put(key, "the source is a kafka:// address, and the target a database server");
                }
            } catch (WrongInputException e) {
                faults.put(key, String.valueOf(e.getMessage()));
            }
        }
        return faults;
    }
}
