package millrace.sql;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import millrace.api.data.Row;
import millrace.api.data.Table;
import millrace.api.sync.Desk;
import millrace.api.sync.Settlement;
import millrace.sql.match.Copy;
import millrace.sql.match.HeldIndex;
import millrace.sql.match.Written;
import org.jspecify.annotations.Nullable;

/** A two-way replication's own statements, on an applier's connection. */
final class SqlDesk implements Desk {
    private final Link link;
    private final BatchWriter writer;
    private final SqlSyncTables tables;
    private final Runnable written;

    /** It says when it has {@code written}, since no refused step may undo that. */
    SqlDesk(Link link, BatchWriter writer, SqlSyncTables tables, Runnable written) {
        this.link = link;
        this.writer = writer;
        this.tables = tables;
        this.written = written;
    }

    @Override
    public void mark(String note) {
        write("mark a transaction", () -> tables.mark(link.connection, note));
    }

    @Override
    public void see(String position) {
        write("mark a transaction", () -> tables.see(link.connection, position));
    }

    @Override
    public void record(List<Settlement> conflicts) {
        if (!conflicts.isEmpty()) {
            write("record a conflict", () -> {
                writer.planFreely();
                tables.record(link.connection, conflicts);
            });
        }
    }

    private void write(String doing, Sql.Action action) {
        written.run();
        link.run(doing, action);
    }

    @Override
    public List<Row> holders(Table table, Row row) {
        Copy copy = link.dialect.tables().copy(table);
        CopyReader reader = link.dialect.tables().reader(link.connection, copy);
        List<String> conditions = copy.held().indexes().stream()
                .filter(index -> index.unique() && index.plain())
                .flatMap(index -> sameIn(copy, index, row).stream())
                .toList();
        Keys keys = new Keys(copy);
        link.run("look for a unique value in " + copy.destination().name(), () -> {
            writer.planFreely();
            for (String condition : conditions) {
                // A reader may let go of the locks that it takes.
                String locking = "SELECT 1 FROM " + copy.name() + " WHERE " + condition + " FOR UPDATE";
                Sql.execute(link.connection, locking);
                if (reader != null) {
                    reader.read(condition, keys);
                }
            }
        });
        return keys.found;
    }

    /** Empty if no row can have those values, as with a NULL. */
    private Optional<String> sameIn(Copy copy, HeldIndex index, Row row) {
        StringJoiner condition = new StringJoiner(" AND ");
        for (String name : index.columns()) {
            Written column = copy.columns().stream()
                    .filter(each -> each.column().name().equals(name))
                    .findFirst()
                    .orElse(null);
            Object value = column == null ? null : copy.destination().table().value(row, column.index());
            Object held = column == null || value == null
                    ? null
                    : copy.asHeld(column).holder().hold(value);
            if (column == null || held == null) {
                return Optional.empty();
            }
            condition.add(column.name() + " = " + link.dialect.control().comparand(held));
        }
        return Optional.of(condition.toString());
    }

    /** Takes rows down to their keys, in the source's encoding. One that the source cannot have is left out. */
    private static final class Keys implements CopyReader.Sink {
        final List<Row> found = new ArrayList<>();
        private final Copy copy;
        private final Map<Integer, byte[]> cells = new HashMap<>();
        private int next;

        Keys(Copy copy) {
            this.copy = copy;
        }

        @Override
        public void cell(Row row, int cell) {
            Written column = copy.columns().get(next++);
            if (column.inKey() && row.length(cell) >= 0) {
                cells.put(column.index(), Arrays.copyOfRange(row.bytes(), cell + Row.HEADER, row.next(cell)));
            }
        }

        @Override
        public void value(@Nullable Object value) {
            Written column = copy.columns().get(next++);
            byte[] cell = column.inKey() && value != null ? column.type().spell(value) : null;
            if (cell != null) {
                cells.put(column.index(), cell);
            }
        }

        @Override
        public void whole(Row row) {
            for (int cell = row.start(); cell < row.end(); cell = row.next(cell)) {
                cell(row, cell);
            }
            endRow();
        }

        @Override
        public void endRow() {
            if (cells.size() == copy.identity().size()) {
                found.add(Row.of(copy.destination().table().columns().size(), cells));
            }
            cells.clear();
            next = 0;
        }
    }
}
