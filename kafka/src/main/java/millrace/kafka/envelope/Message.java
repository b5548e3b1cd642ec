package millrace.kafka.envelope;

import java.util.List;
import java.util.function.BinaryOperator;
import millrace.api.data.Row;
import millrace.api.data.TableName;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/**
 * One record for a table's topic. Its key and value are only the payloads, which its layout has the schemas for.
 *
 * @param row names it in a failure. Null for a truncation.
 * @param unfitValues how many values it has NULL in place of
 */
@SuppressWarnings("ArrayRecordComponent")
public record Message(
        Layout layout,
        byte @Nullable [] key,
        byte @Nullable [] value,
        List<Header> headers,
        long epochMillis,
        @Nullable Row row,
        int unfitValues) {
    public TableName table() {
        return layout.table.name();
    }

    /** As in {@code the row (id)=(7)}. */
    public String subject() {
        return row == null ? "a truncation" : Envelopes.describe(layout, row);
    }

    /** The {@code framer} puts a schema before a payload, in either way that {@link Frames} has. */
    public ProducerRecord<byte[], byte[]> record(BinaryOperator<byte[]> framer) {
        return new ProducerRecord<>(
                layout.topic,
                // Records with no key would be spread over the partitions, and lose their order.
                key == null ? Integer.valueOf(0) : null,
                epochMillis,
                key == null ? null : framer.apply(layout.keyPreamble, key),
                value == null ? null : framer.apply(layout.valuePreamble, value),
                headers);
    }
}
