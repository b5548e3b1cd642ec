package millrace.sql;

import java.sql.SQLException;
import java.util.List;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.data.Truncation;
import millrace.api.target.Step;
import millrace.api.target.Step.Batch;
import millrace.sql.values.UnfitValueException;

/**
 * Writes batches on one connection, by its engine's fastest way, and never compensates. A value that a column would
 * round or cut is a {@link UnfitValueException}.
 */
public interface BatchWriter {
    /** Rows in the form in which they go to the target. */
    @FunctionalInterface
    interface Image {
        /** Writes them now or by the next {@link #flush}, after all that was sent before. */
        void send() throws SQLException;
    }

    /**
     * Prepares one batch, or many tiny ones, without using the connection. Any thread may call this. An insert of a key
     * that is there already is a disagreement, if the table compensates inserts or has a unique index on its key.
     */
    Image prepare(List<Batch> batches) throws SQLException;

    /** Whether a change since the last flush is known by now not to have found exactly one row. */
    boolean hasDisagreed();

    /** Completes all that was sent. Returns whether each change since the last flush found exactly one row. */
    boolean flush() throws SQLException;

    /** Inserts at once, without looking for the keys first. Returns false if a trigger or a rule dropped a row. */
    boolean insert(List<Batch> pieces) throws SQLException;

    /** The size of a load's batches. A source can send about this much ahead, while the last one is written. */
    default int loadBatchBytes() {
        return 2 << 20;
    }

    /** Updates, moves or deletes at once. Returns, for each change, how many rows it found. */
    int[] write(Batch batch) throws SQLException;

    /** Empties tables or parts of them, after all that was sent. */
    void empty(List<Truncation.Emptied> tables) throws SQLException;

    /** Empties tables in a way that readers see only at the commit. */
    default void deleteAll(List<Table> tables) throws SQLException {
        empty(Truncation.Emptied.whole(tables));
    }

    /** Readies the connection for a statement of the caller's own, after all that was sent. */
    default void planFreely() throws SQLException {}

    /** Leaves the connection fit for other work. Its transaction has been rolled back. */
    default void finish() throws SQLException {}

    /** Checks deferred constraints, now or by the next {@link #flush}. */
    void checkDeferred() throws SQLException;

    /** Says that the transaction is about to be rolled back, in whole or part. Nothing more of it is written. */
    void reset();

    /**
     * Runs the updates and commits, in as few round trips as it can, since every transaction's latency has them.
     *
     * @param guard has one run, and goes first. If that finds no row, nothing is committed and the result is false.
     */
    boolean commit(Update guard, List<Update> rest) throws SQLException;

    /** Inserts any number of rows at once. */
    default void insertAll(Table table, List<RowChange> inserts) throws SQLException {
        if (!insert(Pieces.of(new Batch(table, Step.Action.INSERT, inserts, false)))) {
            throw droppedRow();
        }
    }

    /** The refusal of an insert that wrote no row. */
    static SQLException droppedRow() {
        return new SQLException("a trigger or a rule dropped a row", "09000");
    }
}
