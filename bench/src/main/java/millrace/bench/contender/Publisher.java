package millrace.bench.contender;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import millrace.bench.database.Database;
import millrace.sandbox.ConnectCluster;
import millrace.sandbox.KafkaBroker;

/** A source connector in a Connect worker, which is up before any timing. Its name is its topics' prefix too. */
public final class Publisher implements Replication {
    private static final Map<String, String> PRODUCER = Map.of(
            "producer.compression.type",
            "lz4",
            "producer.batch.size",
            String.valueOf(512 << 10),
            "producer.linger.ms",
            "100",
            "producer.buffer.memory",
            String.valueOf(64 << 20));

    private static final List<String> JAVA_OPTIONS = List.of("-Xmx3g", "-XX:+UseParallelGC");

    private final ConnectCluster cluster;
    private final ConnectCluster.Worker worker;
    private final String name;

    /** Tuned for throughput. It delivers at least once, which is its quicker way. */
    public static Publisher ofDebezium(Database source, KafkaBroker broker, String name) throws InterruptedException {
        return new Publisher(
                source,
                new ConnectCluster(broker, ConnectCluster.debezium(), PRODUCER, JAVA_OPTIONS),
                name,
                Debezium.connectorSettings(source, name),
                "lsn_commit");
    }

    /** With the settings of its page, and {@code load: none}. */
    public static Publisher ofMillrace(Path plugins, Database source, KafkaBroker broker, String name)
            throws InterruptedException {
        Map<String, String> settings = Map.of(
                "connector.class",
                "millrace.connect.source.MillraceSourceConnector",
                "source",
                source.address(),
                "topic.prefix",
                name,
                "settings",
                "{load: none}",
                "producer.override.compression.type",
                "lz4",
                "producer.override.batch.size",
                String.valueOf(512 << 10),
                "exactly.once.support",
                "required",
                "transaction.boundary",
                "connector",
                "key.converter",
                MillracePlugin.BYTES,
                "value.converter",
                MillracePlugin.BYTES);
        return new Publisher(
                source,
                new ConnectCluster(broker, plugins, Map.of("exactly.once.source.support", "enabled"), JAVA_OPTIONS),
                name,
                settings,
                "FOLLOWING");
    }

    /** Leaves the connector stopped, once its offsets have the word that shows a place in the source's log. */
    private Publisher(Database source, ConnectCluster cluster, String name, Map<String, String> settings, String word)
            throws InterruptedException {
        this.name = name;
        this.cluster = cluster;
        worker = cluster.addWorker();
        cluster.configure(name, settings);
        Deadline deadline = new Deadline(Duration.ofMinutes(2), "the connector's first offset");
        while (!cluster.request("GET", "/connectors/" + name + "/offsets", "").contains(word)) {
            deadline.requireTimeLeft();
            FinishLine.touch(source);
            Thread.sleep(250);
        }
        cluster.request("PUT", "/connectors/" + name + "/stop", "");
        while (!source.query("SELECT 1 FROM pg_replication_slots WHERE active").isEmpty()) {
            deadline.requireTimeLeft();
            Thread.sleep(250);
        }
    }

    @Override
    public void start() {
        cluster.request("PUT", "/connectors/" + name + "/resume", "");
    }

    @Override
    public void requireRunning() {
        String status = cluster.status(name);
        if (status.contains("FAILED")) {
            throw new ContenderFailure("failed", status);
        }
    }

    @Override
    public OptionalLong peakMemory() {
        return PeakMemory.of(worker.process().pid());
    }

    @Override
    public void close() {
        cluster.close();
    }
}
