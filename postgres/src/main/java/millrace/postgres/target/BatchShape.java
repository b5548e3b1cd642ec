package millrace.postgres.target;

import java.util.BitSet;
import java.util.function.Function;
import millrace.api.data.Operation;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.target.Destination;
import millrace.api.target.Step.Action;
import millrace.api.target.Step.Batch;
import org.jspecify.annotations.Nullable;

/**
 * All about a batch that its statement depends on. Sets hold the source's column indexes.
 *
 * @param looksForKeys whether it is an insert or a move that has to see that its keys are free, as no index would
 * @param absentInSome the columns that some new row leaves as they are
 * @param absentInAll the columns that every new row does
 * @param nullInSome of the columns that find a row, those that are NULL in some change
 */
record BatchShape(
        Action action,
        PlannerMode mode,
        boolean looksForKeys,
        BitSet absentInSome,
        BitSet absentInAll,
        BitSet nullInSome) {

    /** The shape of inserts whose keys are known to be free. */
    static final BatchShape PLAIN_INSERT =
            new BatchShape(Action.INSERT, PlannerMode.KEPT_LOOKUP, false, new BitSet(), new BitSet(), new BitSet());

    static BatchShape of(Batch batch, TargetTable table) {
        Destination destination = table.destination();
        boolean inserts = batch.action() == Action.INSERT;
        if (inserts && (destination.key().isEmpty() || !destination.compensates(Operation.INSERT))) {
            return PLAIN_INSERT;
        }
        BitSet nullInSome = table.copy().identityMayBeNull() ? nullsInIdentity(batch, table) : new BitSet();
        if (inserts && table.copy().keyIsUnique() && nullInSome.isEmpty()) {
            return PLAIN_INSERT;
        }
        BitSet absentInSome = new BitSet();
        BitSet absentInAll = new BitSet();
        if (batch.action() == Action.UPDATE || batch.action() == Action.MOVE) {
            int[] absent = tally(batch, table, change -> change.isKnownWhole() ? null : change.newRow(), Row.ABSENT);
            for (int column = 0; column < absent.length; column++) {
                absentInSome.set(column, absent[column] > 0);
                absentInAll.set(column, absent[column] == batch.changes().size());
            }
        }
        PlannerMode mode = PlannerMode.of(batch, table, !nullInSome.isEmpty());
        boolean takesKeys = inserts || batch.action() == Action.MOVE;
        return new BatchShape(
                batch.action(),
                mode,
                takesKeys && (!table.copy().keyIsUnique() || !nullInSome.isEmpty()),
                absentInSome,
                absentInAll,
                nullInSome);
    }

    /** The same, for a statement that takes one row at a time from a {@link RowLoop}. */
    BatchShape inLoop() {
        return new BatchShape(action, PlannerMode.LOOP, looksForKeys, absentInSome, absentInAll, nullInSome);
    }

    private static BitSet nullsInIdentity(Batch batch, TargetTable table) {
        int[] nulls = tally(batch, table, RowChange::identity, Row.NULL);
        int[] newNulls = batch.action() == Action.MOVE ? tally(batch, table, RowChange::newRow, Row.NULL) : nulls;
        BitSet nullInSome = new BitSet();
        table.identity()
                .forEach(
                        column -> nullInSome.set(column.index(), nulls[column.index()] + newNulls[column.index()] > 0));
        return nullInSome;
    }

    /** For each column, how many rows have this mark in place of a length. A change with no image has it nowhere. */
    private static int[] tally(Batch batch, TargetTable table, Function<RowChange, @Nullable Row> image, int mark) {
        int[] counts = new int[table.width()];
        for (RowChange change : batch.changes()) {
            Row row = image.apply(change);
            if (row == null) {
                continue;
            }
            int cell = row.start();
            for (int column = 0; column < counts.length; column++) {
                if (row.length(cell) == mark) {
                    counts[column]++;
                }
                cell = row.next(cell);
            }
        }
        return counts;
    }
}
