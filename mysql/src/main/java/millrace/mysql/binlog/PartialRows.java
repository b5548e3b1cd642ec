package millrace.mysql.binlog;

import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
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

    /** A replaced row of these may have got the values of another that took its key later, so a row that moves is fetched again. */
    private final Set<Table> fetchedFor = new HashSet<>();

    PartialRows(Unlogged source) {
        this.source = source;
    }

    Row complete(Followed followed, @Nullable Row before, Row after) {
        if (before != null) {
            Row known = after.filledFrom(before);
            boolean doubted = fetchedFor.contains(followed.table) && !followed.table.sameKey(before, known);
            return withFetched(followed, after, known, doubted ? known.marked(Row.ABSENT) : new BitSet());
        }
        Row known = withDefaults(followed, after);
        return withFetched(followed, after, known, known.marked(Row.ABSENT));
    }

    /**
     * MariaDB logs a replaced row as an update, though what that leaves out has its default. It is fetched all the same, since the
     * updates that follow a REPLACE in a stored function or a trigger come under the same text.
     */
    Row completeReplaced(Followed followed, Row before, Row after) {
        if (followed.table.key().isEmpty()) {
            return unlessReset(followed, before, after);
        }
        fetchedFor.add(followed.table);
        Row keyed = after.filledFrom(before.only(followed.table.key()));
        return withFetched(followed, after, withDefaults(followed, keyed), keyed.marked(Row.ABSENT));
    }

    /** No row of a table with no key can be fetched, so only one whose omitted columns had their defaults already is certain. */
    private Row unlessReset(Followed followed, Row before, Row after) {
        Row kept = complete(followed, before, after);
        int[] all = IntStream.range(0, followed.table.columns().size()).toArray();
        if (!kept.sameIn(all, withDefaults(followed, after))) {
            throw ReplicationException.stale(
                    followed.table.name(), "a REPLACE may have reset columns that a minimal row image leaves out");
        }
        return kept;
    }

    /** A row that is gone will be deleted, or moved and its virtual columns fetched again. It keeps what is {@code known} of the others. */
    private Row withFetched(Followed followed, Row logged, Row known, BitSet wanted) {
        Table table = followed.table;
        Bytes cells = new Bytes(known.size());
        Optional<Row> current = Optional.empty();
        boolean fetched = false;
        for (int index = 0, given = logged.start(), cell = known.start();
                index < table.columns().size();
                index++) {
            boolean virtual = logged.length(given) == Row.ABSENT
                    && ((MysqlType) table.columns().get(index).type()).column().isVirtual();
            boolean fetches = virtual || wanted.get(index);
            if (fetches && followed.summed.contains(table.columns().get(index).name())) {
                throw ReplicationException.stale(
                        table.name(), "a minimal row image lacks a value that an aggregate needs");
            }
            current = fetches && !fetched ? fetch(table, known, index, wanted) : current;
            fetched |= fetches;
            if (fetches && current.isPresent()) {
                cells.writeCell(current.get(), current.get().cell(index));
            } else if (virtual) {
                cells.writeInt(Row.NULL);
            } else {
                cells.writeCell(known, cell);
            }
            given = logged.next(given);
            cell = known.next(cell);
        }
        return fetched ? cells.asRow() : known;
    }

    private Optional<Row> fetch(Table table, Row row, int needed, BitSet wanted) {
        if (table.key().isEmpty()
                || table.key().stream().anyMatch(column -> row.length(row.cell(column)) == Row.ABSENT)) {
            throw ReplicationException.stop(Problem.leftOut(table, needed));
        }
        RowFetcher.confirmNoCascadeSets(table, wanted);
        return Optional.ofNullable(source.fetch(table, row));
    }

    private Row withDefaults(Followed followed, Row row) {
        Table table = followed.table;
        Bytes cells = new Bytes(row.size());
        for (int index = 0, cell = row.start(); index < table.columns().size(); index++, cell = row.next(cell)) {
            if (row.length(cell) == Row.ABSENT) {
                if (followed.lineage.departed()) {
                    throw ReplicationException.stale(
                            table.name(), "a minimal row image lacks a default that the source can no longer tell");
                }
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
