package millrace.bench.contender;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import millrace.bench.database.Database;
import millrace.sandbox.ConnectCluster;
import millrace.sandbox.KafkaBroker;

/**
 * Debezium's connector in a Connect worker, tuned for throughput. It delivers at least once, which is its quicker way, and its worker is
 * up before any timing.
 */
public final class DebeziumPublisher implements Replication {
    private static final Map<String, String> PRODUCER = Map.of(
            "producer.compression.type",
            "lz4",
            "producer.batch.size",
            String.valueOf(512 << 10),
            "producer.linger.ms",
            "100",
            "producer.buffer.memory",
            String.valueOf(64 << 20));

    private final ConnectCluster cluster;
    private final ConnectCluster.Worker worker;
    private final String name;

    /** Fixes a place in the source's log, and leaves the connector stopped. Its name is its topics' prefix too. */
    public DebeziumPublisher(Database source, KafkaBroker broker, String name) throws InterruptedException {
        this.name = name;
        cluster = new ConnectCluster(
                broker, ConnectCluster.debezium(), PRODUCER, List.of("-Xmx3g", "-XX:+UseParallelGC"));
        worker = cluster.addWorker();
        cluster.configure(name, Debezium.connectorSettings(source, name));
        Deadline deadline = new Deadline(Duration.ofMinutes(2), "Debezium's first offset");
        while (!cluster.request("GET", "/connectors/" + name + "/offsets", "").contains("lsn_commit")) {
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
