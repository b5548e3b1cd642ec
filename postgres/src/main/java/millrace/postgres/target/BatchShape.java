package millrace.postgres.target;

import java.util.BitSet;
import java.util.function.Function;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.target.Step.Action;
import millrace.api.target.Step.Batch;

/**
 * All about a batch that its statement depends on. Sets hold the source's column indexes.
 *
 * @param absentInSome the columns that some new row leaves as they are
 * @param absentInAll the columns that every new row does
 * @param nullInSome in a multiset, the columns that are NULL in some old row
 */
record BatchShape(Action action, PlannerMode mode, BitSet absentInSome, BitSet absentInAll, BitSet nullInSome) {
    static BatchShape of(Batch batch, TargetTable table) {
        BitSet absentInSome = new BitSet();
        BitSet absentInAll = new BitSet();
        BitSet nullInSome = new BitSet();
        if (batch.action() == Action.UPDATE || batch.action() == Action.MOVE) {
            int[] absent = tally(batch, table, RowChange::newRow, Row.ABSENT);
            for (int column = 0; column < absent.length; column++) {
                absentInSome.set(column, absent[column] > 0);
                absentInAll.set(column, absent[column] == batch.changes().size());
            }
        }
        if (batch.action() != Action.INSERT && table.destination().key().isEmpty()) {
            int[] nulls = tally(batch, table, RowChange::identity, Row.NULL);
            for (int column = 0; column < nulls.length; column++) {
                nullInSome.set(column, nulls[column] > 0);
            }
        }
        return new BatchShape(batch.action(), PlannerMode.of(batch, table), absentInSome, absentInAll, nullInSome);
    }

    /** For each column, how many rows have this mark in place of a length. */
    private static int[] tally(Batch batch, TargetTable table, Function<RowChange, Row> image, int mark) {
        int[] counts = new int[table.width()];
        for (RowChange change : batch.changes()) {
            Row row = image.apply(change);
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
