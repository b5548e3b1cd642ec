package millrace.engine.view;

import java.util.BitSet;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.source.Source;
import millrace.api.target.RowFetcher;

/** Fills in what the log left out of a table's new rows. Each {@code logged} is the change as the log has it. */
record Gaps(Source source, Table table) {
    /** This much is exact, since a value that is left out has not changed. */
    static Row withOldValues(Row row, RowChange logged) {
        Row before = logged.before();
        return before == null ? row : row.filledFrom(before);
    }

    /** The rest is as the source has it by now, if it still has the row. */
    Row fill(Row row, RowChange logged) {
        Row known = withOldValues(row, logged);
        if (!known.hasAbsentCell()) {
            return known;
        }
        RowFetcher.confirmNoCascadeSets(table, new BitSet());
        Row current = source.fetch(table, logged.newRow());
        return current == null ? known : known.filledFrom(current);
    }

    /** Fails unless a copy may keep all that {@link #fill} gives. */
    void confirmStorable(RowChange logged) {
        if (!table.references().isEmpty() && logged.newRow().hasAbsentCell()) {
            RowFetcher.confirmNoCascadeSets(
                    table, withOldValues(logged.newRow(), logged).marked(Row.ABSENT));
        }
    }
}
