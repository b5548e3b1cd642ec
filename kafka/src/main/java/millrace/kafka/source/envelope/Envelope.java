package millrace.kafka.source.envelope;

import millrace.api.data.TableName;
import org.jspecify.annotations.Nullable;

/**
 * What one record says. A row has a value for each of the layout's fields, which may be null or {@link Unsent#VALUE}.
 *
 * @param before for a table with a key, only the key's values can be trusted: Debezium makes up the others
 * @param origin null for a tombstone
 * @param producedNanos when the producer made it, or 0 if it does not say
 */
@SuppressWarnings("ArrayRecordComponent")
public record Envelope(
        Kind kind,
        Layout layout,
        @Nullable Object @Nullable [] before,
        @Nullable Object @Nullable [] after,
        @Nullable Origin origin,
        long producedNanos) {

    /** A snapshot's row is an insert. */
    public enum Kind {
        INSERT,
        UPDATE,
        DELETE,
        TRUNCATE,
        /** Its layout has only the key's fields. */
        TOMBSTONE
    }

    /** The value that the source's log left out. */
    public enum Unsent {
        VALUE
    }

    /** Which of its table's rows in one of Debezium's snapshots it is. The only one may be marked as the first or as the last. */
    public enum SnapshotRow {
        NONE,
        FIRST,
        FURTHER,
        LAST,
        INCREMENTAL
    }

    /**
     * Where and when the change was made.
     *
     * @param transaction 0 unless the source numbers them
     * @param logged its position in the source's log as one number, or 0
     */
    public record Origin(
            TableName table,
            long transaction,
            long epochMicros,
            long logged,
            SnapshotRow snapshotRow,
            LogPlace place) {}
}
