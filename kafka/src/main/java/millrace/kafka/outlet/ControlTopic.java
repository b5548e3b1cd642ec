package millrace.kafka.outlet;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.kafka.Cluster;
import millrace.kafka.Failures;
import millrace.kafka.Topics;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * One replication's compacted topic. Its first partition has the state, which is written in the transactions. Its second has the notes,
 * which an open transaction would hide from their readers if they shared one.
 */
final class ControlTopic implements AutoCloseable {
    static final String START = "__millrace.";
    static final int STATE = 0;
    private static final int NOTES = 1;

    /** Small segments keep short what each start has to read. Leases go by the broker's clock. */
    private static final Map<String, String> SETTINGS = Map.of(
            "cleanup.policy", "compact",
            "segment.bytes", String.valueOf(2 << 20),
            "min.compaction.lag.ms", "0",
            "message.timestamp.type", "LogAppendTime");

    private static final int MOST_READABLE = 60;
    private static final Duration SETTLING = Duration.ofMillis(500);
    private static final Duration CLOSING = Duration.ofSeconds(2);

    private final Cluster cluster;
    private final Topics topics;
    private final OwnTopics ownTopics;
    private final TopicReader reader;
    private final String name;
    private final Mirror state = new Mirror(STATE);
    private final Mirror notes = new Mirror(NOTES);
    private @Nullable Producer<byte[], byte[]> producer;
    private boolean exists;
    private boolean closed;

    ControlTopic(Cluster cluster, Topics topics, OwnTopics ownTopics, TopicReader reader, String name) {
        this.ownTopics = ownTopics;
        this.cluster = cluster;
        this.topics = topics;
        this.reader = reader;
        this.name = name;
    }

    /** No pattern for the tables' topics matches it. */
    static String nameOf(String topicPrefix, String replication) {
        String readable = replication.replaceAll("[^A-Za-z0-9_-]", "-");
        readable = readable.substring(0, Math.min(readable.length(), MOST_READABLE));
        return START + topicPrefix + "."
                + (readable.equals(replication)
                        ? readable
                        : readable + "-"
                                + UUID.nameUUIDFromBytes(replication.getBytes(UTF_8))
                                        .toString()
                                        .substring(0, 8));
    }

    /** Whether a table's topic is under the prefix of a control topic's replication. */
    static boolean mayHave(String name, String tableTopic) {
        String prefix = name.substring(START.length(), name.lastIndexOf('.') + 1);
        return !prefix.isEmpty() && tableTopic.startsWith(prefix);
    }

    static boolean hasItsPartitions(TopicDescription topic) {
        return topic.partitions().size() > NOTES;
    }

    String name() {
        return name;
    }

    /**
     * A commit is answered before its partitions are told of it, and until then it looks open. A writer, which has fenced off all others,
     * waits that out. Anyone else waits for a moment, since the transaction may be a killed one's.
     */
    Map<String, String> state(boolean asWriter) {
        if (!exists()) {
            return Map.of();
        }
        long end = topics.end(state.partition(), IsolationLevel.READ_UNCOMMITTED);
        if (!asWriter) {
            long began = System.nanoTime();
            long stable = topics.end(state.partition(), IsolationLevel.READ_COMMITTED);
            while (stable < end && System.nanoTime() - began < SETTLING.toNanos()) {
                LockSupport.parkNanos(SETTLING.toNanos() / 50);
                stable = topics.end(state.partition(), IsolationLevel.READ_COMMITTED);
            }
            end = stable;
        }
        return state.upTo(end);
    }

    Map<String, String> notes() {
        return exists() ? notes.upTo(topics.end(notes.partition(), IsolationLevel.READ_UNCOMMITTED)) : Map.of();
    }

    /** When the broker took each of the {@link #notes}. */
    Map<String, Long> noteTimes() {
        notes();
        return notes.times();
    }

    void note(Map<String, @Nullable String> changes) {
        setUp();
        List<Future<RecordMetadata>> sent = new ArrayList<>();
        changes.forEach((key, value) -> sent.add(post(key, value)));
        sent.forEach(writing()::await);
    }

    /** Does not wait for the broker's answer, but for a topic that is missing, until this is closed. Any thread may call this, once the topic is set up. */
    Future<RecordMetadata> post(String key, @Nullable String value) {
        try {
            return producer().send(record(NOTES, key, value));
        } catch (KafkaException | IllegalStateException e) {
            throw writing().of(e);
        }
    }

    ProducerRecord<byte[], byte[]> record(int partition, String key, @Nullable String value) {
        return new ProducerRecord<>(name, partition, key.getBytes(UTF_8), value == null ? null : value.getBytes(UTF_8));
    }

    void setUp() {
        if (!exists()) {
            ownTopics.create(name, 2, SETTINGS);
            exists = true;
        }
    }

    /** A topic that is not only compacted would lose the position in time. */
    void confirmCompacted() {
        if (ownTopics.isNew(name)) {
            return;
        }
        Config settings =
                topics.settings(name).orElseThrow(() -> cluster.failures().lacking("DescribeConfigs on " + name));
        if (!settings.get("cleanup.policy").value().equals("compact")) {
            throw unfit();
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (producer != null) {
            producer.close(CLOSING);
        }
    }

    private Failures writing() {
        return cluster.failures().needing("Write", name);
    }

    private boolean exists() {
        if (!exists) {
            for (TopicDescription topic : topics.describe(Set.of(name))) {
                if (!hasItsPartitions(topic)) {
                    throw unfit();
                }
                exists = true;
            }
        }
        return exists;
    }

    private ReplicationException unfit() {
        return ReplicationException.stop(new Problem(
                null,
                "the topic " + name
                        + " keeps the replication's state, and needs 2 partitions and cleanup.policy=compact",
                "alter it so. If it is empty, or a broker created it after it was deleted, delete it"));
    }

    private synchronized Producer<byte[], byte[]> producer() {
        if (closed) {
            throw ReplicationException.retry(cluster + " is closed");
        }
        if (producer == null) {
            producer = cluster.producer(Map.of("linger.ms", "0", "retry.backoff.ms", "10"));
        }
        return producer;
    }

    /** The newest value of each key of one partition. */
    private final class Mirror {
        private final int number;
        private final Map<String, String> values = new HashMap<>();
        private final Map<String, Long> times = new HashMap<>();
        private long read;

        Mirror(int number) {
            this.number = number;
        }

        TopicPartition partition() {
            return new TopicPartition(name, number);
        }

        synchronized Map<String, Long> times() {
            return Map.copyOf(times);
        }

        synchronized Map<String, String> upTo(long end) {
            reader.read(partition(), read, end, record -> {
                String key = new String(record.key(), UTF_8);
                values.compute(
                        key, (same, former) -> record.value() == null ? null : new String(record.value(), UTF_8));
                times.compute(key, (same, former) -> record.value() == null ? null : record.timestamp());
                return true;
            });
            read = Math.max(read, end);
            return Map.copyOf(values);
        }
    }
}
