package millrace.sql;

import java.sql.SQLException;
import java.util.List;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.data.Truncation;
import millrace.api.target.Step;
import millrace.api.target.Step.Batch;

/**
 * Writes batches on one connection, by its engine's fastest way, and never compensates. A value that a column would
 * round or cut is a {@link UnfitValueException}.
 */
public interface BatchWriter {
    /** Writes a batch now or by the next {@link #flush}, in order. */
    void send(Batch batch) throws SQLException;

    /** Completes all that was sent. Returns whether each change since the last flush found exactly one row. */
    boolean flush() throws SQLException;

    /** Inserts at once. */
    default void insert(Table table, List<RowChange> inserts) throws SQLException {
        Changes.inPieces(new Batch(table, Step.Action.INSERT, inserts, false), this::send);
        if (!flush()) {
            throw new SQLException("a trigger or a rule dropped a row", "09000");
        }
    }

    /** Updates, moves or deletes at once. Returns, for each change, how many rows it found. */
    int[] write(Batch batch) throws SQLException;

    /** Empties tables or parts of them, after all that was sent. */
    void empty(List<Truncation.Emptied> tables) throws SQLException;

    /** Says that the transaction is about to be rolled back, in whole or part. Nothing more of it is written. */
    void reset();

    /**
     * Runs the two updates and commits, in as few round trips as it can, since every transaction's latency has them.
     *
     * @param guard has one run. If that finds no row, nothing is committed and the result is false.
     */
    boolean commit(Update guard, Update rest) throws SQLException;
}
