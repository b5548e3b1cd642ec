package millrace.kafka.envelope;

import millrace.api.data.Row;
import millrace.api.data.TableName;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/**
 * One record for a table's topic.
 *
 * @param row names it in a failure. Null for a truncation.
 * @param unfitValues how many values it has NULL in place of
 */
public record Message(
        Layout layout,
        ProducerRecord<byte[], byte[]> record,
        @Nullable Row row,
        int unfitValues) {
    public TableName table() {
        return layout.table.name();
    }

    /** As in {@code the row (id)=(7)}. */
    public String subject() {
        return row == null ? "a truncation" : Envelopes.describe(layout, row);
    }
}
