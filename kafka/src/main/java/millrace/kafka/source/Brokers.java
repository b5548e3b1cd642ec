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
import millrace.api.connector.ReplicationException;
import millrace.kafka.Cluster;
import millrace.kafka.Topics;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/** What a source asks of the cluster. It changes nothing there. Any thread may call it. */
final class Brokers implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMillis(100);
    private static final Duration LONGEST_SILENCE = Duration.ofSeconds(30);

    private final Cluster cluster;
    private final Topics topics;
    private final Set<Records> open = ConcurrentHashMap.newKeySet();

    Brokers(Cluster cluster) {
        this.cluster = cluster;
        this.topics = new Topics(cluster, Map.of("default.api.timeout.ms", "10000", "request.timeout.ms", "10000"));
    }

    Topics topics() {
        return topics;
    }

    /** Those under the prefix. */
    List<String> names() {
        return topics.startingWith(cluster.topicPrefix() + ".");
    }

    /** Those that exist. */
    Map<String, Topic> describe(Collection<String> names) {
        List<TopicDescription> found = topics.describe(names);
        List<TopicPartition> all = found.stream()
                .flatMap(topic -> Topics.partitionsOf(topic).stream())
                .toList();
        Map<TopicPartition, Long> starts = topics.starts(all);
        Map<TopicPartition, Long> ends = topics.ends(all, IsolationLevel.READ_UNCOMMITTED);
        Map<String, Topic> described = new TreeMap<>();
        found.forEach(topic -> described.put(
                topic.name(), new Topic(topic.name(), topic.topicId().toString(), of(topic, starts), of(topic, ends))));
        return described;
    }

    /** Its source's end closes it too. */
    Records consume(Map<TopicPartition, Long> from, IsolationLevel of) {
        Records records = new ConsumedRecords(cluster, from, of);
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
        return browse(from, IsolationLevel.READ_COMMITTED, enough);
    }

    Map<TopicPartition, Long> browse(
            Map<TopicPartition, Long> from, IsolationLevel of, Predicate<ConsumerRecord<byte[], byte[]>> enough) {
        Map<TopicPartition, Long> ends = topics.ends(from.keySet(), of);
        Map<TopicPartition, Long> reached = new HashMap<>(from);
        reached.entrySet().removeIf(start -> start.getValue() < requireNonNull(ends.get(start.getKey())));
        if (reached.size() == from.size()) {
            return reached;
        }
        Records records = consume(from, of);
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

    private static List<Long> of(TopicDescription topic, Map<TopicPartition, Long> offsets) {
        return Topics.partitionsOf(topic).stream()
                .map(partition -> requireNonNull(offsets.get(partition)))
                .toList();
    }

    @Override
    public void close() {
        open.forEach(this::release);
        topics.close();
    }
}
