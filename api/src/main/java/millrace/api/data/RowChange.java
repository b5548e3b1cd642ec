package millrace.api.data;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * One row inserted, updated or deleted.
 *
 * @param before the old row, at least its key. Null for an insert, and for an update that kept its key if the source
 *     sends no full before-images.
 * @param after the new row, in which the key is never absent. Null for a delete.
 */
public record RowChange(
        Table table,
        Operation operation,
        @Nullable Row before,
        @Nullable Row after,
        Transaction transaction) implements Event {

    /** The image by which the target finds the row. */
    public Row identity() {
        return before != null ? before : newRow();
    }

    /** The bytes that its images take. */
    public long size() {
        return (before == null ? 0L : before.size()) + (after == null ? 0 : after.size());
    }

    /** The new row of a change that has one. */
    public Row newRow() {
        return requireNonNull(after);
    }
}
