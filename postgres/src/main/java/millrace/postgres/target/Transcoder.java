package millrace.postgres.target;

import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import millrace.api.data.Bytes;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.data.Slabs;
import millrace.api.target.Step;
import millrace.sql.match.Copy;
import millrace.sql.match.Written;
import org.jspecify.annotations.Nullable;

/** Turns rows of another engine into the binary forms of a copy's columns, after which they go the way of PostgreSQL's own. */
final class Transcoder {
    private final Copy copy;
    private final List<Written> identity;

    /** By the index of the source's column. */
    private final Map<Integer, BiConsumer<Bytes, Object>> writers;

    Transcoder(Copy copy, Map<Integer, BiConsumer<Bytes, Object>> writers) {
        this.copy = copy;
        this.identity = copy.identity();
        this.writers = writers;
    }

    /** Any thread may call this. The columns that the batch has no use for become absent. */
    Step.Batch of(Step.Batch batch) throws SQLException {
        boolean deletes = batch.action().deletes();
        Pass old = new Pass(identity);
        Pass fresh = deletes ? old : new Pass(copy.columns());
        List<RowChange> changes = new ArrayList<>(batch.changes().size());
        for (RowChange change : batch.changes()) {
            changes.add(new RowChange(
                    change.table(),
                    change.operation(),
                    old.of(change, change.before()),
                    fresh.of(change, change.after()),
                    change.transaction()));
        }
        return batch.with(changes);
    }

    /** Transcodes some columns of one row after another. */
    private final class Pass {
        private final Bytes cells = new Bytes(256);
        private final Slabs slabs = new Slabs();
        private final @Nullable Written[] columns =
                new Written[copy.destination().table().columns().size()];
        private final List<@Nullable BiConsumer<Bytes, Object>> inOrder = new ArrayList<>();

        Pass(List<Written> wanted) {
            wanted.forEach(column -> columns[column.index()] = column);
            for (int index = 0; index < columns.length; index++) {
                inOrder.add(writers.get(index));
            }
        }

        @Nullable
        Row of(RowChange change, @Nullable Row row) throws SQLException {
            if (row == null) {
                return null;
            }
            for (int index = 0, cell = row.start(); index < columns.length; index++, cell = row.next(cell)) {
                Written column = columns[index];
                if (column == null || row.length(cell) < 0) {
                    cells.writeInt(column == null ? Row.ABSENT : row.length(cell));
                } else if (inOrder.get(index) == null) {
                    // One of PostgreSQL's own, in a table that has others beside them.
                    cells.writeCell(row, cell);
                } else {
                    int begun = cells.beginCell();
                    requireNonNull(inOrder.get(index)).accept(cells, requireNonNull(column.value(change, row, cell)));
                    cells.endCell(begun);
                }
            }
            return slabs.take(cells);
        }
    }
}
