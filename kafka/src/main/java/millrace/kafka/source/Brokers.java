package millrace.kafka.source;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import millrace.api.connector.ReplicationException;
import millrace.kafka.Cluster;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/** What a source asks of the cluster. It changes nothing there. Any thread may call it. */
final class Brokers implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMillis(100);
    private static final Duration LONGEST_SILENCE = Duration.ofSeconds(30);

    private final Cluster cluster;
    private final Admin admin;
    private final String identity;
    private final Set<Records> open = ConcurrentHashMap.newKeySet();

    Brokers(Cluster cluster) {
        this.cluster = cluster;
        this.admin = cluster.admin(Map.of("default.api.timeout.ms", "10000", "request.timeout.ms", "10000"));
        try {
            this.identity = cluster.identity(
                    cluster.failures().await(admin.describeCluster().clusterId()));
        } catch (ReplicationException e) {
            close();
            throw e;
        }
    }

    /** Names the cluster and the prefix. */
    String identity() {
        return identity;
    }

    /** Those under the prefix. */
    List<String> names() {
        return cluster.failures().await(admin.listTopics().names()).stream()
                .filter(name -> name.startsWith(cluster.topicPrefix() + "."))
                .sorted()
                .toList();
    }

    /** A topic that is gone is a failure that may pass. */
    Map<String, Topic> describe(Collection<String> names) {
        Map<String, TopicDescription> found = descriptions(names);
        List<TopicPartition> all = found.values().stream()
                .flatMap(topic ->
                        topic.partitions().stream().map(each -> new TopicPartition(topic.name(), each.partition())))
                .toList();
        Map<TopicPartition, Long> starts = starts(all);
        Map<TopicPartition, Long> ends = ends(all);
        Map<String, Topic> topics = new TreeMap<>();
        found.forEach((name, topic) ->
                topics.put(name, new Topic(name, topic.topicId().toString(), of(topic, starts), of(topic, ends))));
        return topics;
    }

    /** Each one's id. */
    Map<String, String> identify(Collection<String> names) {
        return descriptions(names).values().stream()
                .collect(Collectors.toMap(
                        TopicDescription::name, topic -> topic.topicId().toString()));
    }

    Map<TopicPartition, Long> starts(Collection<TopicPartition> partitions) {
        return offsets(partitions, OffsetSpec.earliest(), IsolationLevel.READ_UNCOMMITTED);
    }

    /** They count the records of open transactions. */
    Map<TopicPartition, Long> ends(Collection<TopicPartition> partitions) {
        return offsets(partitions, OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED);
    }

    /** Its source's end closes it too. */
    Records consume(Map<TopicPartition, Long> from) {
        Records records = new ConsumedRecords(cluster, from);
        open.add(records);
        return records;
    }

    void release(Records records) {
        open.remove(records);
        records.close();
    }

    /**
     * Shows each partition's committed records from an offset, until one is {@code enough} or there are no more.
     *
     * @return for each, that record's offset, or else its end
     */
    Map<TopicPartition, Long> browse(Map<TopicPartition, Long> from, Predicate<ConsumerRecord<byte[], byte[]>> enough) {
        Map<TopicPartition, Long> ends = offsets(from.keySet(), OffsetSpec.latest(), IsolationLevel.READ_COMMITTED);
        Map<TopicPartition, Long> reached = new HashMap<>(from);
        reached.entrySet().removeIf(start -> start.getValue() < requireNonNull(ends.get(start.getKey())));
        if (reached.size() == from.size()) {
            return reached;
        }
        Records records = consume(from);
        try {
            for (long heard = System.nanoTime(); reached.size() < from.size(); records.hold(reached.keySet())) {
                for (ConsumerRecord<byte[], byte[]> record : records.poll(PATIENCE)) {
                    heard = System.nanoTime();
                    TopicPartition partition = new TopicPartition(record.topic(), record.partition());
                    if (!reached.containsKey(partition) && enough.test(record)) {
                        reached.put(partition, record.offset());
                    }
                }
                ends.forEach((partition, end) -> {
                    if (records.position(partition) >= end) {
                        reached.putIfAbsent(partition, end);
                    }
                });
                if (System.nanoTime() - heard > LONGEST_SILENCE.toNanos()) {
                    throw ReplicationException.retry(cluster + " sends no records");
                }
            }
            return reached;
        } finally {
            release(records);
        }
    }

    private Map<String, TopicDescription> descriptions(Collection<String> names) {
        return cluster.failures().await(admin.describeTopics(names).allTopicNames());
    }

    private Map<TopicPartition, Long> offsets(
            Collection<TopicPartition> partitions, OffsetSpec which, IsolationLevel level) {
        Map<TopicPartition, Long> offsets = new HashMap<>();
        if (!partitions.isEmpty()) {
            cluster.failures()
                    .await(admin.listOffsets(
                                    partitions.stream().collect(Collectors.toMap(each -> each, each -> which)),
                                    new ListOffsetsOptions(level))
                            .all())
                    .forEach((partition, found) -> offsets.put(partition, found.offset()));
        }
        return offsets;
    }

    private static List<Long> of(TopicDescription topic, Map<TopicPartition, Long> offsets) {
        return IntStream.range(0, topic.partitions().size())
                .mapToObj(partition -> requireNonNull(offsets.get(new TopicPartition(topic.name(), partition))))
                .toList();
    }

    @Override
    public void close() {
        open.forEach(this::release);
        admin.close(Duration.ZERO);
    }
}
