package millrace.kafka.source;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import millrace.api.connector.ReplicationException;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/**
 * The records of someone else's consumer, which may leap over offsets that retention has removed, and does not tell of those that hold
 * no record. This asks the brokers about both.
 */
final class RelayedRecords implements Records {
    private static final Duration LOOK_EVERY = Duration.ofSeconds(10);

    /** Fewer at once mean that it has caught up. */
    private static final int BACKLOG_RECORDS = 100;

    private final Relay relay;
    private final TopicPartition partition;
    private final Brokers brokers;
    private long position;
    private long heardNanos = System.nanoTime();
    private boolean behind;
    private boolean closed;

    RelayedRecords(Relay relay, TopicPartition partition, long from, Brokers brokers) {
        this.relay = relay;
        this.partition = partition;
        this.position = from;
        this.brokers = brokers;
        relay.seek(from);
    }

    @Override
    public Iterable<ConsumerRecord<byte[], byte[]>> poll(Duration patience) {
        List<ConsumerRecord<byte[], byte[]>> records = take(patience);
        behind = records.size() >= BACKLOG_RECORDS;
        boolean confirmed = false;
        for (ConsumerRecord<byte[], byte[]> record : records) {
            if (record.offset() < position) {
                throw ReplicationException.retry("the consumer of " + partition + " went back");
            }
            if (record.offset() > position && !confirmed) {
                confirmKept();
                confirmed = true;
            }
            position = record.offset() + 1;
            heardNanos = System.nanoTime();
        }
        if (System.nanoTime() - heardNanos > LOOK_EVERY.toNanos()) {
            // A position before a transaction's last marker would look like a gap, once retention has removed that.
            position = requireNonNull(
                    brokers.browse(Map.of(partition, position), record -> true).get(partition));
            heardNanos = System.nanoTime();
        }
        return records;
    }

    /** The next stream has the same relay, and a reader that outlives this one must take none of its records. */
    private synchronized List<ConsumerRecord<byte[], byte[]>> take(Duration patience) {
        if (closed) {
            throw ReplicationException.retry("the stream was closed");
        }
        return relay.take(patience);
    }

    private void confirmKept() {
        if (position < brokers.topics().start(partition)) {
            throw ReplicationException.stop(Topic.lost(partition, position));
        }
    }

    @Override
    public long position(TopicPartition unused) {
        return position;
    }

    /** One partition never waits for another. */
    @Override
    public void hold(Set<TopicPartition> partitions) {}

    @Override
    public boolean behind() {
        return behind;
    }

    @Override
    public void acknowledge(Offsets durable) {
        Place place = durable.topics().get(partition.topic());
        if (place != null) {
            relay.acknowledge(place.offset(partition.partition()));
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
    }
}
