package millrace.kafka.outlet;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import millrace.api.connector.ReplicationException;
import millrace.kafka.Cluster;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Reads stretches of partitions, through a consumer that it opens when there is first something to read. */
final class TopicReader implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(50);
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Cluster cluster;
    private @Nullable Consumer<byte[], byte[]> consumer;
    private volatile boolean closed;

    TopicReader(Cluster cluster) {
        this.cluster = cluster;
    }

    /** Hands over the committed records between two offsets for as long as it is answered with true, and returns whether it always was. */
    synchronized boolean read(
            TopicPartition partition, long from, long to, Predicate<ConsumerRecord<byte[], byte[]>> records) {
        if (from >= to) {
            return true;
        }
        try {
            Consumer<byte[], byte[]> open = openAt(partition, from);
            for (long moved = System.nanoTime(), at = open.position(partition);
                    at < to;
                    at = open.position(partition)) {
                if (closed || System.nanoTime() - moved > PATIENCE.toNanos()) {
                    throw ReplicationException.retry(cluster + ": " + partition + " could not be read to its end");
                }
                for (ConsumerRecord<byte[], byte[]> record : open.poll(POLL)) {
                    if (record.offset() < to && !records.test(record)) {
                        return false;
                    }
                }
                moved = open.position(partition) > at ? System.nanoTime() : moved;
            }
            return true;
        } catch (KafkaException e) {
            throw cluster.failures().needing("Read", partition.topic()).of(e);
        }
    }

    /** Any thread may call this. */
    @Override
    public void close() {
        closed = true;
        synchronized (this) {
            if (consumer != null) {
                consumer.close(CloseOptions.timeout(Duration.ZERO));
                consumer = null;
            }
        }
    }

    private Consumer<byte[], byte[]> openAt(TopicPartition partition, long offset) {
        if (closed) {
            throw ReplicationException.retry(cluster + " is closed");
        }
        if (consumer == null) {
            // A fetch that waits at the broker holds up the next request.
            consumer = cluster.consumer(Map.of("fetch.max.wait.ms", "5", "retry.backoff.ms", "10"));
        }
        consumer.assign(List.of(partition));
        if (offset == 0) {
            consumer.seekToBeginning(List.of(partition));
        } else {
            consumer.seek(partition, offset);
        }
        return consumer;
    }
}
