package millrace.bench.contender;

import static java.util.Map.entry;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import millrace.bench.database.Database;
import millrace.bench.debezium.EngineToSink;

/** Debezium's embedded engine feeding its JDBC sink, tuned for throughput. */
public final class Debezium implements Contender {
    static final String BATCH_SIZE = "8192";

    private final Path workFolder;

    public Debezium(Path workFolder) {
        this.workFolder = workFolder;
    }

    @Override
    public String name() {
        return "Debezium";
    }

    @Override
    public Optional<String> prepare() {
        return Optional.of("Debezium " + io.debezium.connector.postgresql.Module.version());
    }

    @Override
    public Replication attach(Database source, Database target) throws IOException, InterruptedException {
        source.copyRowsTo(target);
        Path folder = Files.createTempDirectory(workFolder, "debezium-");
        Path offsets = folder.resolve("offsets");
        List<String> command = List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx3g",
                "-XX:+UseParallelGC",
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
                "-cp",
                System.getProperty("java.class.path"),
                EngineToSink.class.getName(),
                store(
                        engineSettings(source, "debezium_" + target.name(), offsets),
                        folder.resolve("engine.properties")),
                store(sinkSettings(source, target), folder.resolve("sink.properties")));
        try (Program firstRun = new Program(command, folder.resolve("attach.log"))) {
            firstRun.start();
            awaitFirstOffset(firstRun, source, offsets);
        }
        return new Program(command, folder.resolve("output.log"));
    }

    /** Debezium stores its place in the log only after a change, so this rewrites a row as it is until it has. */
    private static void awaitFirstOffset(Program program, Database source, Path offsets)
            throws IOException, InterruptedException {
        Deadline deadline = new Deadline(Duration.ofMinutes(2), "Debezium's first offset");
        while (!Files.exists(offsets) || Files.size(offsets) == 0) {
            program.requireRunning();
            deadline.requireTimeLeft();
            FinishLine.touch(source);
            Thread.sleep(250);
        }
    }

    private static Map<String, String> engineSettings(Database source, String name, Path offsets) {
        Map<String, String> settings = new HashMap<>(connectorSettings(source, name));
        settings.put("offset.storage.file.filename", offsets.toString());
        settings.put("offset.flush.interval.ms", "1000");
        settings.put("tombstones.on.delete", "false");
        return settings;
    }

    static Map<String, String> connectorSettings(Database source, String name) {
        return Map.ofEntries(
                entry("name", name),
                entry("topic.prefix", name),
                entry("slot.name", name),
                entry("publication.name", name),
                entry("publication.autocreate.mode", "filtered"),
                entry("connector.class", "io.debezium.connector.postgresql.PostgresConnector"),
                entry("plugin.name", "pgoutput"),
                entry("database.hostname", "127.0.0.1"),
                entry("database.port", String.valueOf(source.server().port())),
                entry("database.user", "postgres"),
                entry("database.password", source.server().password()),
                entry("database.dbname", source.name()),
                entry("table.include.list", "public\\..*"),
                entry("snapshot.mode", "no_data"),
                entry("max.batch.size", BATCH_SIZE),
                entry("max.queue.size", "32768"),
                entry("poll.interval.ms", "5"));
    }

    static Map<String, String> sinkSettings(Database source, Database target) {
        // Inserts bound as arrays are faster, but fail on a date or a timestamp without a zone.
        boolean arraysWork = source.query("""
                SELECT 1 FROM information_schema.columns
                WHERE table_schema = 'public' AND data_type IN ('date', 'timestamp without time zone')
                """).isEmpty();
        return Map.of(
                "name",
                "sink",
                "connection.url",
                "jdbc:postgresql://127.0.0.1:%d/%s?reWriteBatchedInserts=true"
                        .formatted(target.server().port(), target.name()),
                "connection.username",
                "postgres",
                "connection.password",
                target.server().password(),
                "collection.name.format",
                "${source.table}",
                "batch.size",
                BATCH_SIZE,
                "dialect.postgres.unnest.insert.enabled",
                String.valueOf(arraysWork));
    }

    private static String store(Map<String, String> settings, Path file) throws IOException {
        Properties properties = new Properties();
        properties.putAll(settings);
        try (Writer writer = Files.newBufferedWriter(file)) {
            properties.store(writer, null);
        }
        return file.toString();
    }
}
