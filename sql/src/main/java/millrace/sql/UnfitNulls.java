package millrace.sql;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import millrace.api.data.Bytes;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.target.RowFetcher;
import millrace.api.target.Step;
import millrace.sql.match.Copy;
import millrace.sql.match.Written;
import org.jspecify.annotations.Nullable;

/** Puts NULL in place of the values that their columns cannot hold, where the user asked for that. A key is never changed. */
final class UnfitNulls {
    private final Dialect.Tables tables;

    /** Those in the open transaction, by table. */
    private final Map<Table, Long> written = new HashMap<>();

    UnfitNulls(Dialect.Tables tables) {
        this.tables = tables;
    }

    /** Adds the number of values that the new rows lose to {@code counts}. */
    List<Step> of(List<Step> steps, Map<Table, Long> counts) {
        List<Step> fit = new ArrayList<>(steps.size());
        for (Step step : steps) {
            fit.add(step instanceof Step.Batch batch ? of(batch, counts) : step);
        }
        return fit;
    }

    Step.Batch of(Step.Batch batch, Map<Table, Long> counts) {
        Copy copy = tables.copy(batch.table());
        if (!copy.destination().mapping().nullsUnfit()) {
            return batch;
        }
        boolean stores = !batch.action().deletes();
        List<RowChange> changes = new ArrayList<>(batch.changes().size());
        for (RowChange change : batch.changes()) {
            Row before = change.before();
            Row after = change.after();
            changes.add(new RowChange(
                    change.table(),
                    change.operation(),
                    before == null || !copy.isMultiset() ? before : of(copy, before, () -> {}),
                    after == null
                            ? null
                            : of(copy, after, () -> counts.merge(batch.table(), stores ? 1L : 0L, Long::sum)),
                    change.transaction()));
        }
        return batch.with(changes);
    }

    /** The same for rows that are fetched from the source. */
    RowFetcher of(RowFetcher source) {
        return new RowFetcher() {
            @Override
            public @Nullable Row fetch(Table table, Row identity) {
                Row row = source.fetch(table, identity);
                Copy copy = tables.copy(table);
                return row == null || !copy.destination().mapping().nullsUnfit() ? row : of(copy, row, () -> {});
            }

            @Override
            public boolean isAheadOfLog(Table table) {
                return source.isAheadOfLog(table);
            }
        };
    }

    /** Says that these have been written. */
    void add(Map<Table, Long> counts) {
        counts.forEach((table, count) -> written.merge(table, count, Long::sum));
    }

    /** What has been written since the last call. */
    Map<Table, Long> take() {
        Map<Table, Long> taken = Map.copyOf(written);
        written.clear();
        return taken;
    }

    private static Row of(Copy copy, Row row, Runnable count) {
        Bytes fit = null;
        int copied = row.start();
        int cell = row.start();
        int index = 0;
        for (Written column : copy.columns()) {
            for (; index < column.index(); index++) {
                cell = row.next(cell);
            }
            if (!column.inKey() && row.length(cell) >= 0 && column.held(row, cell) == null) {
                fit = fit == null ? new Bytes(row.size()) : fit;
                fit.write(row.bytes(), copied, cell - copied);
                fit.writeInt(Row.NULL);
                copied = row.next(cell);
                count.run();
            }
        }
        if (fit == null) {
            return row;
        }
        fit.write(row.bytes(), copied, row.end() - copied);
        return fit.asRow();
    }
}
