package millrace.bench.contender;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import millrace.bench.database.Database;
import millrace.bench.debezium.EngineToSink;
import millrace.sandbox.ConnectCluster;
import millrace.sandbox.KafkaBroker;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;

/** Debezium's JDBC sink in a Connect worker, tuned for throughput. The worker is up and the connectors are made before any timing. */
public final class DebeziumSink implements AutoCloseable {
    private static final Map<String, String> WORKER = Map.of(
            "consumer.max.poll.records",
            Debezium.BATCH_SIZE,
            "consumer.max.partition.fetch.bytes",
            String.valueOf(8 << 20),
            "consumer.partition.assignment.strategy",
            "org.apache.kafka.clients.consumer.RoundRobinAssignor",
            "offset.flush.interval.ms",
            "500");

    private final ConnectCluster cluster;
    private final ConnectCluster.Worker worker;
    private final Admin admin;

    /** By connector, the end of each of its topics. */
    private final Map<String, Map<TopicPartition, Long>> ends = new HashMap<>();

    /** A sink has one way to write, and a table with no key cannot be upserted, so there may be two. */
    public DebeziumSink(Database source, Database target, KafkaBroker broker, String prefix) {
        cluster =
                new ConnectCluster(broker, ConnectCluster.debezium(), WORKER, List.of("-Xmx3g", "-XX:+UseParallelGC"));
        worker = cluster.addWorker();
        admin = Admin.create(Map.of("bootstrap.servers", broker.servers()));
        List<String> keyed = source.query("SELECT conrelid::regclass::text FROM pg_constraint WHERE contype = 'p'");
        source.tables().stream().collect(Collectors.groupingBy(keyed::contains)).forEach((hasKey, tables) -> {
            List<String> topics =
                    tables.stream().map(table -> prefix + ".public." + table).toList();
            String name = hasKey ? "keyed" : "keyless";
            Map<String, String> settings = new HashMap<>(Debezium.sinkSettings(source, target));
            settings.putAll(hasKey ? EngineToSink.KEYED : EngineToSink.KEYLESS);
            settings.putAll(Map.of(
                    "name",
                    name,
                    "connector.class",
                    "io.debezium.connector.jdbc.JdbcSinkConnector",
                    "topics",
                    "idle",
                    "tasks.max",
                    String.valueOf(Math.min(topics.size(), Runtime.getRuntime().availableProcessors()))));
            // It starts once with nothing to read, which loads its classes.
            cluster.configure(name, settings);
            awaitRunning(name, Integer.parseInt(settings.getOrDefault("tasks.max", "1")) + 1);
            cluster.request("PUT", "/connectors/" + name + "/stop", "");
            awaitRunning(name, 0);
            settings.put("topics", String.join(",", topics));
            cluster.configure(name, settings);
            ends.put(
                    name,
                    topics.stream()
                            .map(topic -> new TopicPartition(topic, 0))
                            .collect(Collectors.toMap(each -> each, this::endOf)));
        });
    }

    /** The connector counts as one, and so does each task. */
    private void awaitRunning(String connector, int count) {
        Deadline deadline = new Deadline(Duration.ofMinutes(2), "the sink's tasks");
        while (cluster.status(connector).split("RUNNING", -1).length - 1 != count) {
            deadline.requireTimeLeft();
            LockSupport.parkNanos(Duration.ofMillis(200).toNanos());
        }
    }

    /** Returns once it has committed the offset after every record. */
    public void runToEnd(Deadline deadline) throws InterruptedException {
        ends.keySet().forEach(name -> cluster.request("PUT", "/connectors/" + name + "/resume", ""));
        for (int looks = 1; !ends.keySet().stream().allMatch(this::hasEnded); looks++) {
            Thread.sleep(200);
            deadline.requireTimeLeft();
            if (looks % 25 == 0) {
                ends.keySet().stream()
                        .map(cluster::status)
                        .filter(status -> status.contains("FAILED"))
                        .forEach(status -> {
                            throw new ContenderFailure("failed", status);
                        });
            }
        }
    }

    private boolean hasEnded(String connector) {
        Map<TopicPartition, OffsetAndMetadata> committed =
                await(admin.listConsumerGroupOffsets("connect-" + connector).partitionsToOffsetAndMetadata());
        return ends.getOrDefault(connector, Map.of()).entrySet().stream()
                .allMatch(end -> committed
                                .getOrDefault(end.getKey(), new OffsetAndMetadata(0))
                                .offset()
                        >= end.getValue());
    }

    private long endOf(TopicPartition partition) {
        return await(admin.listOffsets(Map.of(partition, OffsetSpec.latest())).partitionResult(partition))
                .offset();
    }

    private static <T> T await(KafkaFuture<T> answer) {
        return answer.toCompletionStage().toCompletableFuture().join();
    }

    public OptionalLong peakMemory() {
        return PeakMemory.of(worker.process().pid());
    }

    @Override
    public void close() {
        admin.close();
        cluster.close();
    }
}
