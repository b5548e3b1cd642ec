package millrace.bench.debezium;

import io.debezium.connector.jdbc.JdbcSinkConnectorTask;
import io.debezium.embedded.Connect;
import io.debezium.engine.DebeziumEngine;
import io.debezium.engine.RecordChangeEvent;
import io.debezium.engine.format.ChangeEventFormat;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** Hands the engine's records straight to the JDBC sink, which spares Debezium a broker and all serialisation. */
public final class EngineToSink implements DebeziumEngine.ChangeConsumer<RecordChangeEvent<SourceRecord>> {
    // A sink has one way to write, and a table with no key cannot be upserted, so there are two sinks.
    public static final Map<String, String> KEYED = Map.of(
            "insert.mode", "upsert",
            "primary.key.mode", "record_key",
            "delete.enabled", "true",
            "use.reduction.buffer", "true");
    public static final Map<String, String> KEYLESS = Map.of("insert.mode", "insert", "primary.key.mode", "none");

    private final JdbcSinkConnectorTask keyedSink;
    private final JdbcSinkConnectorTask keylessSink;
    private long offset;

    private EngineToSink(Properties sinkSettings) {
        keyedSink = startSink(sinkSettings, KEYED);
        keylessSink = startSink(sinkSettings, KEYLESS);
    }

    /** Takes the engine's properties file, then the sink's. It ends only by failing. */
    public static void main(String[] files) throws IOException {
        Thread.currentThread().setUncaughtExceptionHandler((thread, error) -> exit("could not start", error));
        DebeziumEngine.create(ChangeEventFormat.of(Connect.class))
                .using(read(files[0]))
                .using((success, message, error) -> exit(message, error))
                .notifying(new EngineToSink(read(files[1])))
                .build()
                .run();
    }

    @Override
    public void handleBatch(
            List<RecordChangeEvent<SourceRecord>> events,
            DebeziumEngine.RecordCommitter<RecordChangeEvent<SourceRecord>> committer)
            throws InterruptedException {
        List<SinkRecord> keyed = new ArrayList<>(events.size());
        List<SinkRecord> keyless = new ArrayList<>();
        for (RecordChangeEvent<SourceRecord> event : events) {
            SourceRecord change = event.record();
            SinkRecord record = new SinkRecord(
                    change.topic(),
                    0,
                    change.keySchema(),
                    change.key(),
                    change.valueSchema(),
                    change.value(),
                    offset++);
            (change.key() == null ? keyless : keyed).add(record);
        }
        write(keylessSink, keyless);
        write(keyedSink, keyed);
        if (!events.isEmpty()) {
            committer.markProcessed(events.get(events.size() - 1));
        }
        committer.markBatchFinished();
    }

    private static void write(JdbcSinkConnectorTask sink, List<SinkRecord> records) {
        if (!records.isEmpty()) {
            sink.put(records);
            // The sink keeps an error to itself until its next call.
            if (sink.getLastProcessingException() != null) {
                exit("the sink failed", sink.getLastProcessingException());
            }
        }
    }

    private static JdbcSinkConnectorTask startSink(Properties shared, Map<String, String> own) {
        Map<String, String> settings = new HashMap<>(own);
        shared.stringPropertyNames().forEach(key -> settings.put(key, shared.getProperty(key)));
        JdbcSinkConnectorTask sink = new JdbcSinkConnectorTask();
        sink.start(settings);
        return sink;
    }

    private static Properties read(String file) throws IOException {
        Properties properties = new Properties();
        try (Reader reader = Files.newBufferedReader(Path.of(file))) {
            properties.load(reader);
        }
        return properties;
    }

    /** Debezium's threads would keep the JVM alive. The last line printed is the one that the benchmark shows. */
    private static void exit(String message, @Nullable Throwable error) {
        String cause =
                error == null ? "" : ExceptionUtils.getRootCauseMessage(error).replace('\n', ' ');
        System.err.println(error == null ? message : ExceptionUtils.getStackTrace(error) + cause);
        Runtime.getRuntime().halt(1);
    }
}
