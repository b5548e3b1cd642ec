package millrace.kafka.source;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.HashMap;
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

    private final Records relay;
    private final Brokers brokers;
    private final Map<TopicPartition, Long> positions;
    private long heardNanos = System.nanoTime();

    RelayedRecords(Records relay, Map<TopicPartition, Long> from, Brokers brokers) {
        this.relay = relay;
        this.brokers = brokers;
        this.positions = new HashMap<>(from);
    }

    @Override
    public Iterable<ConsumerRecord<byte[], byte[]>> poll(Duration patience) {
        Iterable<ConsumerRecord<byte[], byte[]>> records = relay.poll(patience);
        Map<TopicPartition, Long> leaps = new HashMap<>();
        for (ConsumerRecord<byte[], byte[]> record : records) {
            TopicPartition partition = new TopicPartition(record.topic(), record.partition());
            if (record.offset() > position(partition)) {
                leaps.putIfAbsent(partition, position(partition));
            }
            positions.put(partition, record.offset() + 1);
            heardNanos = System.nanoTime();
        }
        leaps.forEach(this::confirmKept);
        if (System.nanoTime() - heardNanos > LOOK_EVERY.toNanos()) {
            // A position before a transaction's last marker would look like a gap, once retention has removed that.
            positions.putAll(brokers.browse(positions, record -> true));
            heardNanos = System.nanoTime();
        }
        return records;
    }

    private void confirmKept(TopicPartition partition, long offset) {
        if (offset < requireNonNull(brokers.starts(List.of(partition)).get(partition))) {
            throw ReplicationException.stop(Topic.lost(partition, offset));
        }
    }

    @Override
    public long position(TopicPartition partition) {
        return requireNonNull(positions.get(partition));
    }

    @Override
    public void hold(Set<TopicPartition> partitions) {
        relay.hold(partitions);
    }

    @Override
    public boolean behind() {
        return relay.behind();
    }

    @Override
    public void close() {
        relay.close();
    }
}
