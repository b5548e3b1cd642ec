package millrace.mysql.binlog;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Bytes;
import millrace.api.data.Row;
import millrace.api.data.Table;
import millrace.api.target.RowFetcher;
import millrace.mysql.values.MysqlType;
import org.jspecify.annotations.Nullable;

/**
 * Completes the new rows of minimal images. An update leaves out what it did not set, an insert what has its default, and
 * either the virtual columns, though they may have changed.
 *
 * <p>A virtual column is fetched. That may be newer than the change, and each later change to its row fetches it again.
 */
final class PartialRows {
    private final Unlogged source;
    private final Map<Table, Map<Integer, Row>> defaults = new HashMap<>();

    PartialRows(Unlogged source) {
        this.source = source;
    }

    Row complete(Followed followed, @Nullable Row before, Row after) {
        Table table = followed.table;
        Row known = before != null ? after.filledFrom(before) : withDefaults(table, after);
        Bytes cells = new Bytes(known.size());
        Optional<Row> current = Optional.empty();
        boolean fetched = false;
        for (int index = 0, given = after.start(), cell = known.start();
                index < table.columns().size();
                index++) {
            boolean virtual = after.length(given) == Row.ABSENT
                    && ((MysqlType) table.columns().get(index).type()).column().isVirtual();
            if (virtual || (before == null && known.length(cell) == Row.ABSENT)) {
                if (followed.summed.contains(table.columns().get(index).name())) {
                    throw ReplicationException.stale(
                            table.name(), "a minimal row image lacks a value that an aggregate needs");
                }
                current = fetched ? current : fetch(table, known, index);
                fetched = true;
                writeFetched(current, index, virtual, cells);
            } else {
                cells.writeCell(known, cell);
            }
            given = after.next(given);
            cell = known.next(cell);
        }
        return fetched ? cells.asRow() : known;
    }

    private Optional<Row> fetch(Table table, Row row, int needed) {
        if (table.key().isEmpty()
                || table.key().stream().anyMatch(column -> row.length(row.cell(column)) == Row.ABSENT)) {
            throw ReplicationException.stop(Problem.leftOut(table, needed));
        }
        RowFetcher.confirmNoCascadeSets(table, new BitSet());
        return Optional.ofNullable(source.fetch(table, row));
    }

    /** A row that is gone will be deleted, or moved and then fetched again. No later change brings a default back. */
    private static void writeFetched(Optional<Row> current, int column, boolean virtual, Bytes cells) {
        current.ifPresentOrElse(
                row -> cells.writeCell(row, row.cell(column)), () -> cells.writeInt(virtual ? Row.NULL : Row.ABSENT));
    }

    private Row withDefaults(Table table, Row row) {
        Bytes cells = new Bytes(row.size());
        for (int index = 0, cell = row.start(); index < table.columns().size(); index++, cell = row.next(cell)) {
            if (row.length(cell) == Row.ABSENT) {
                Row value = defaults.computeIfAbsent(table, unused -> new HashMap<>())
                        .computeIfAbsent(index, column -> source.defaultOf(table, column));
                cells.writeCell(value, value.start());
            } else {
                cells.writeCell(row, cell);
            }
        }
        return cells.asRow();
    }
}
