package millrace.api.data;

import org.jspecify.annotations.Nullable;

/**
 * A source transaction, shared by its changes. The commit time is by the source's clock.
 *
 * @param end a position that a snapshot covers only if it holds the transaction. Null if it is from no log.
 * @param witness zero, unless a change has a copy of its own for the scripts: then a digest of that change as the log gave it
 */
public record Transaction(
        long id, long commitEpochMicros, @Nullable Position end, long witness) {
    /** For rows that come from no transaction, such as loaded ones. */
    public static final Transaction NONE = new Transaction(0, 0, null);

    public Transaction(long id, long commitEpochMicros, @Nullable Position end) {
        this(id, commitEpochMicros, end, 0);
    }
}
