package millrace.connect.sink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import millrace.api.connector.ReplicationException;
import millrace.kafka.Marks;
import millrace.kafka.source.Relay;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.connect.data.Values;
import org.apache.kafka.connect.header.Header;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTaskContext;
import org.jspecify.annotations.Nullable;

/**
 * One partition's records on their way from the task's thread to its replication. Each stream starts at the offset that the target has
 * stored, and no record counts until the consumer has been sent there.
 */
final class Inbox implements Relay {
    private static final long NONE = -1;
    private static final int MOST_BYTES = 2 << 20;

    private final TopicPartition partition;
    private List<ConsumerRecord<byte[], byte[]>> waiting = new ArrayList<>();
    private long bytes;
    private long wanted = NONE;
    private boolean flowing;
    private boolean paused = true;
    private volatile long applied = NONE;

    Inbox(TopicPartition partition) {
        this.partition = partition;
    }

    synchronized void add(SinkRecord record) {
        if (!flowing) {
            return;
        }
        byte[] key = (byte[]) record.key();
        byte[] value = (byte[]) record.value();
        int keyBytes = key == null ? 0 : key.length;
        int valueBytes = value == null ? 0 : value.length;
        Headers headers = new RecordHeaders();
        record.headers().forEach(header -> headers.add(header.key(), valueOf(header)));
        waiting.add(new ConsumerRecord<>(
                record.topic(),
                partition.partition(),
                record.kafkaOffset(),
                requireNonNullElse(record.timestamp(), ConsumerRecord.NO_TIMESTAMP),
                TimestampType.CREATE_TIME,
                keyBytes,
                valueBytes,
                key,
                value,
                headers,
                Optional.empty()));
        bytes += Long.SIZE + keyBytes + valueBytes;
    }

    /** Of the others, only the names matter. */
    private static byte @Nullable [] valueOf(Header header) {
        return header.key().equals(Marks.RUN) && header.value() != null
                ? Values.convertToString(header.schema(), header.value()).getBytes(UTF_8)
                : null;
    }

    /** After each batch, on the task's thread. Returns whether it holds the consumer back for want of room. */
    synchronized boolean steer(SinkTaskContext context) {
        if (wanted != NONE) {
            context.offset(Map.of(partition, wanted));
            wanted = NONE;
            flowing = true;
        }
        boolean full = bytes >= MOST_BYTES;
        if (paused != (full || !flowing)) {
            paused = !paused;
            if (paused) {
                context.pause(partition);
            } else {
                context.resume(partition);
            }
        }
        notifyAll();
        return full;
    }

    OptionalLong applied() {
        return applied == NONE ? OptionalLong.empty() : OptionalLong.of(applied);
    }

    @Override
    public synchronized void seek(long offset) {
        wanted = offset;
        flowing = false;
        waiting = new ArrayList<>();
        bytes = 0;
    }

    @Override
    @SuppressWarnings("WaitNotInLoop") // It may return with none.
    public synchronized List<ConsumerRecord<byte[], byte[]>> take(Duration patience) {
        try {
            if (waiting.isEmpty()) {
                wait(patience.toMillis());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw ReplicationException.retry("interrupted");
        }
        List<ConsumerRecord<byte[], byte[]>> taken = waiting;
        waiting = new ArrayList<>();
        bytes = 0;
        return taken;
    }

    @Override
    public void acknowledge(long offset) {
        applied = offset;
    }
}
