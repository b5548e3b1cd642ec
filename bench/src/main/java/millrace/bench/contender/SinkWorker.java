package millrace.bench.contender;

import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import millrace.bench.database.Database;
import millrace.sandbox.ConnectCluster;
import millrace.sandbox.KafkaBroker;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;

/** A Connect worker for one {@link Sink}, tuned for throughput. It is up, and the connectors are made, before any timing. */
public final class SinkWorker implements AutoCloseable {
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

    public SinkWorker(Sink sink, Database source, Database target, KafkaBroker broker, String prefix)
            throws IOException, InterruptedException {
        cluster = new ConnectCluster(broker, sink.plugins(), WORKER, List.of("-Xmx3g", "-XX:+UseParallelGC"));
        worker = cluster.addWorker();
        admin = Admin.create(Map.of("bootstrap.servers", broker.servers()));
        sink.connectors(source, broker.address(prefix), target).forEach(connector -> createStopped(connector, prefix));
    }

    private void createStopped(Sink.Connector connector, String prefix) {
        String name = connector.name();
        List<String> topics = connector.tables().stream()
                .map(table -> prefix + ".public." + table)
                .toList();
        int tasks = Math.min(topics.size(), Runtime.getRuntime().availableProcessors());
        Map<String, String> settings = new HashMap<>(connector.settings());
        settings.putAll(Map.of("name", name, "tasks.max", String.valueOf(tasks)));
        // It starts once with nothing to read, which loads its classes.
        cluster.configure(name, settings);
        awaitRunning(name, tasks + 1);
        cluster.request("PUT", "/connectors/" + name + "/stop", "");
        awaitRunning(name, 0);
        settings.remove("topics.regex");
        settings.put("topics", String.join(",", topics));
        cluster.configure(name, settings);
        ends.put(
                name,
                topics.stream()
                        .map(topic -> new TopicPartition(topic, 0))
                        .collect(Collectors.toMap(each -> each, this::endOf)));
    }

    /** The connector counts as one, and so does each task. */
    private void awaitRunning(String connector, int count) {
        Deadline deadline = new Deadline(Duration.ofMinutes(2), "the sink's tasks");
        while (cluster.status(connector).split("RUNNING", -1).length - 1 != count) {
            deadline.requireTimeLeft();
            LockSupport.parkNanos(Duration.ofMillis(200).toNanos());
        }
    }

    /** Returns once it has committed the offset after every record, with its peak memory in bytes. */
    public OptionalLong runToEnd(Deadline deadline) throws InterruptedException {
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
        return PeakMemory.of(worker.process().pid());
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

    @Override
    public void close() {
        admin.close();
        cluster.close();
    }
}
