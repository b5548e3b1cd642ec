package millrace.kafka.source;

import java.time.Duration;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/** The committed records of some partitions, each in its order. One thread reads them. */
interface Records extends AutoCloseable {
    /** Those that come within this time. Offsets that are gone are a failure, and never passed over. */
    Iterable<ConsumerRecord<byte[], byte[]>> poll(Duration patience);

    /** An offset before which it has given every record. Not each offset holds one. */
    long position(TopicPartition partition);

    /** Has it give none of just these partitions' records for now. */
    void hold(Set<TopicPartition> partitions);

    /** Whether more are known to be waiting. */
    boolean behind();

    default void acknowledge(Offsets durable) {}

    /** Any thread may call this. */
    @Override
    void close();

    /** Starts each partition at its offset. */
    @FunctionalInterface
    interface Opener {
        Records open(Map<TopicPartition, Long> from);
    }
}
