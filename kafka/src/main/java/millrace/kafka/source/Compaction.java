package millrace.kafka.source;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.TopicConfig;

/**
 * Judges the offsets that the reader of one topic leaps over, for deletes that compaction has taken from it.
 *
 * <p>A delete is lost only with both its record and its tombstone, so one offset proves nothing, and is usually a transaction's marker.
 * Those of an aborted transaction still hold records. A tombstone stays for {@code delete.retention.ms} after the pass that removed its
 * key's older records. So none that matters is gone if it was written within that time, or if the reading began within it.
 */
final class Compaction {
    /** The fewest offsets that a lost delete leaves empty. */
    static final int LEAP = 2;

    private static final Duration ASK_EVERY = Duration.ofSeconds(10);

    private final Brokers brokers;
    private Optional<Config> settings = Optional.empty();
    private long askedNanos = System.nanoTime() - ASK_EVERY.toNanos();
    private boolean proved;
    private long thinnedNanos;

    Compaction(Place from, Brokers brokers) {
        this.brokers = brokers;
        this.thinnedNanos = from.thinnedNanos();
    }

    /** See {@link Place#thinnedNanos}. */
    long thinnedNanos() {
        return thinnedNanos;
    }

    /** @param sinceNanos the later of when the reading began, and when the record before these offsets was produced */
    void judge(TopicPartition partition, long from, long to, long sinceNanos) {
        if (System.nanoTime() - askedNanos >= ASK_EVERY.toNanos()) {
            settings = brokers.topics().settings(partition.topic());
            askedNanos = System.nanoTime();
        }
        boolean compacted =
                setting(TopicConfig.CLEANUP_POLICY_CONFIG).orElse("compact").contains("compact");
        proved = compacted && (proved || lacksRecords(partition, from, to));
        if (!proved) {
            return;
        }
        thinnedNanos = Moment.nowNanos();
        String removed = "compaction has removed records of the topic " + partition.topic() + " between the offsets "
                + from + " and " + to + " of its partition " + partition.partition();
        long keptMillis = setting(TopicConfig.DELETE_RETENTION_MS_CONFIG)
                .map(Long::valueOf)
                .orElseThrow(() -> ReplicationException.stop(new Problem(
                        null,
                        removed + ", and the user may not see for how long it keeps deletes",
                        "grant the user DescribeConfigs on the topic, and run again. Nothing is lost")));
        if (Duration.ofNanos(thinnedNanos - sinceNanos).toMillis() >= keptMillis) {
            throw ReplicationException.stop(new Problem(
                    null,
                    removed + ", and the copy is further behind than its delete.retention.ms of " + keptMillis
                            + ", so deletes may be missing",
                    Problem.RELOAD + ". That has to take less time than the setting allows"));
        }
    }

    private Optional<String> setting(String name) {
        return settings.map(all -> all.get(name).value());
    }

    private boolean lacksRecords(TopicPartition partition, long from, long to) {
        AtomicLong next = new AtomicLong(from);
        Map<TopicPartition, Long> reached =
                brokers.browse(Map.of(partition, from), IsolationLevel.READ_UNCOMMITTED, record -> {
                    boolean enough = record.offset() >= to || record.offset() - next.get() >= LEAP;
                    if (!enough) {
                        next.set(record.offset() + 1);
                    }
                    return enough;
                });
        return Math.min(requireNonNull(reached.get(partition)), to) - next.get() >= LEAP;
    }
}
