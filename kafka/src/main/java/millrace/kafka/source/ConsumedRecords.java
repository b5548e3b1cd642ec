package millrace.kafka.source;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import millrace.api.connector.ReplicationException;
import millrace.kafka.Cluster;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/** Records from a consumer that is in no group, since the offsets are the target's to keep. */
final class ConsumedRecords implements Records {
    private static final Map<String, String> DEFAULTS = Map.of(
            "fetch.max.bytes",
            String.valueOf(8 << 20),
            "max.partition.fetch.bytes",
            String.valueOf(4 << 20),
            "fetch.max.wait.ms",
            "100",
            "max.poll.records",
            "32",
            "receive.buffer.bytes",
            "-1");

    /** A batch is gathered from small polls, since only a record that has been unpacked shows its size. */
    private static final int BATCH_BYTES = 2 << 20;

    private final Cluster cluster;
    private final Consumer<byte[], byte[]> consumer;
    private final Set<TopicPartition> partitions;
    private Set<TopicPartition> held = Set.of();
    private volatile boolean closed;

    ConsumedRecords(Cluster cluster, Map<TopicPartition, Long> from, IsolationLevel of) {
        this.cluster = cluster;
        this.consumer = cluster.consumer(DEFAULTS, of);
        this.partitions = Set.copyOf(from.keySet());
        consumer.assign(partitions);
        from.forEach(consumer::seek);
    }

    @Override
    public Iterable<ConsumerRecord<byte[], byte[]>> poll(Duration patience) {
        if (partitions.isEmpty()) {
            LockSupport.parkNanos(patience.toNanos());
            return List.of();
        }
        return ask(() -> gather(patience));
    }

    private List<ConsumerRecord<byte[], byte[]>> gather(Duration patience) {
        List<ConsumerRecord<byte[], byte[]>> batch = new ArrayList<>();
        for (long bytes = 0; bytes < BATCH_BYTES; ) {
            ConsumerRecords<byte[], byte[]> polled = consumer.poll(batch.isEmpty() ? patience : Duration.ZERO);
            if (polled.isEmpty()) {
                break;
            }
            for (ConsumerRecord<byte[], byte[]> record : polled) {
                batch.add(record);
                bytes += Entry.weigh(record);
            }
        }
        return batch;
    }

    @Override
    public long position(TopicPartition partition) {
        return ask(() -> consumer.position(partition));
    }

    @Override
    public void hold(Set<TopicPartition> wanted) {
        if (!wanted.equals(held)) {
            held = ask(() -> {
                consumer.resume(held);
                consumer.pause(wanted);
                return new HashSet<>(wanted);
            });
        }
    }

    @Override
    public boolean behind() {
        return ask(() -> partitions.stream()
                .anyMatch(partition -> consumer.currentLag(partition).orElse(0) > 0));
    }

    private synchronized <T> T ask(Supplier<T> call) {
        if (closed) {
            throw ReplicationException.retry("the stream was closed");
        }
        try {
            return call.get();
        } catch (OffsetOutOfRangeException e) {
            throw ReplicationException.stop(e.offsetOutOfRangePartitions().entrySet().stream()
                    .map(lost -> Topic.lost(lost.getKey(), lost.getValue()))
                    .toList());
        } catch (KafkaException e) {
            throw cluster.failures().needing("Read", "its topics").of(e);
        }
    }

    @Override
    public void close() {
        closed = true;
        consumer.wakeup();
        synchronized (this) {
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
    }
}
