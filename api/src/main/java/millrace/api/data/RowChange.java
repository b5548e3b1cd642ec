package millrace.api.data;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * One row inserted, updated or deleted. A unit of work holds these by the hundred thousand, and the collector's time goes by
 * objects, so it keeps its images' bounds in place of their {@link Row}s.
 */
public final class RowChange implements Event {
    private static final Operation[] OPERATIONS = Operation.values();

    private final Table table;

    /** Its number, which leaves room for the next field in an object of 48 bytes. */
    private final byte operation;

    private final boolean knownWhole;
    private final Transaction transaction;
    private final byte @Nullable [] beforeBytes;
    private final int beforeStart;
    private final int beforeEnd;
    private final byte @Nullable [] afterBytes;
    private final int afterStart;
    private final int afterEnd;

    public RowChange(
            Table table, Operation operation, @Nullable Row before, @Nullable Row after, Transaction transaction) {
        this(table, operation, before, after, transaction, false);
    }

    /** With {@code knownWhole}, the caller vouches that the new row has no absent cell, which spares others a pass over it. */
    @SuppressWarnings("EnumOrdinal") // never leaves the object
    public RowChange(
            Table table,
            Operation operation,
            @Nullable Row before,
            @Nullable Row after,
            Transaction transaction,
            boolean knownWhole) {
        this.table = table;
        this.operation = (byte) operation.ordinal();
        this.knownWhole = knownWhole;
        this.transaction = transaction;
        this.beforeBytes = before == null ? null : before.bytes();
        this.beforeStart = before == null ? 0 : before.start();
        this.beforeEnd = before == null ? 0 : before.end();
        this.afterBytes = after == null ? null : after.bytes();
        this.afterStart = after == null ? 0 : after.start();
        this.afterEnd = after == null ? 0 : after.end();
    }

    /** A row that comes from no transaction, as a loaded one does. */
    public static RowChange loaded(Table table, Row row) {
        return new RowChange(table, Operation.INSERT, null, row, Transaction.NONE);
    }

    /** An insert of a row, in this change's table and transaction. */
    public RowChange inserting(Row row) {
        return new RowChange(table, Operation.INSERT, null, row, transaction);
    }

    public Table table() {
        return table;
    }

    public Operation operation() {
        return OPERATIONS[operation];
    }

    /** If not, only the new row itself tells whether it has an absent cell. */
    public boolean isKnownWhole() {
        return knownWhole;
    }

    /** Whether the new row of a change that has one leaves a value out. */
    public boolean hasAbsentCell() {
        return !knownWhole && newRow().hasAbsentCell();
    }

    public Transaction transaction() {
        return transaction;
    }

    /**
     * The old row, at least its key. Null for an insert, and for an update that kept its key if the source sends no full
     * before-images.
     */
    public @Nullable Row before() {
        return beforeBytes == null ? null : new Row(beforeBytes, beforeStart, beforeEnd);
    }

    /** The new row, in which the key is never absent. Null for a delete. */
    public @Nullable Row after() {
        return afterBytes == null ? null : newRow();
    }

    /** The image by which the target finds the row. */
    public Row identity() {
        boolean old = beforeBytes != null;
        return new Row(
                requireNonNull(old ? beforeBytes : afterBytes),
                old ? beforeStart : afterStart,
                old ? beforeEnd : afterEnd);
    }

    /** The bytes that its images take. */
    public long size() {
        return (long) (beforeEnd - beforeStart) + (afterEnd - afterStart);
    }

    /** The new row of a change that has one. */
    public Row newRow() {
        return new Row(requireNonNull(afterBytes), afterStart, afterEnd);
    }
}
