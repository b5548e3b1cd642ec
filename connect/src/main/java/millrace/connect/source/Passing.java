package millrace.connect.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * A record on its way through a worker, which keeps every one until its transaction ends. So this one lets go of its bytes once they are
 * sent, and is equal only to itself.
 */
final class Passing extends SourceRecord {
    final Role role;

    private byte @Nullable [] keyBytes;
    private byte @Nullable [] valueBytes;

    /** What it means to its transaction. */
    enum Role {
        ROW,
        ENTRY,
        COMMIT,
        ABORT
    }

    Passing(
            Role role,
            Map<String, String> partition,
            @Nullable Map<String, String> offset,
            ProducerRecord<byte[], byte[]> record) {
        super(partition, offset, record.topic(), record.partition(), null, null, null, null, record.timestamp());
        this.role = role;
        this.keyBytes = record.key();
        this.valueBytes = record.value();
        record.headers().forEach(header -> headers().addString(header.key(), new String(header.value(), UTF_8)));
    }

    long size() {
        return (keyBytes == null ? 0L : keyBytes.length) + (valueBytes == null ? 0 : valueBytes.length);
    }

    void lighten() {
        keyBytes = null;
        valueBytes = null;
    }

    @Override
    public @Nullable Object key() {
        return keyBytes;
    }

    @Override
    public @Nullable Object value() {
        return valueBytes;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other;
    }

    @Override
    public int hashCode() {
        return System.identityHashCode(this);
    }
}
