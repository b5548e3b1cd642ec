package millrace.sql;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Consumer;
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

    @Override
    public boolean hasCompany() {
        return link.get("read the marks", () -> tables.hasOthers(link.connection));
    }

    private void write(String doing, Sql.Action action) {
        written.run();
        link.run(doing, action);
    }

    @Override
    public List<Row> holders(Table table, Row row) {
        Copy copy = link.dialect.tables().copy(table);
        List<Row> keys = new ArrayList<>();
        for (HeldIndex index : copy.held().indexes()) {
            if (index.unique() && index.plain()) {
                sameIn(copy, index.columns(), row)
                        .ifPresent(condition -> read(
                                copy, condition, cells -> keyOf(copy, cells).ifPresent(keys::add)));
            }
        }
        return keys;
    }

    @Override
    public List<List<@Nullable Object>> lock(Table table, List<Row> rows) {
        Copy copy = link.dialect.tables().copy(table);
        List<String> key =
                copy.identity().stream().map(column -> column.column().name()).toList();
        String condition =
                rows.stream().flatMap(row -> sameIn(copy, key, row).stream()).collect(joining(" OR "));
        List<List<@Nullable Object>> found = new ArrayList<>();
        if (!condition.isEmpty()) {
            read(copy, "(" + condition + ")", cells -> {
                @Nullable Object[] values = new Object[table.columns().size()];
                cells.forEach(cell -> values[cell.column().index()] = cell.value());
                found.add(Arrays.asList(values));
            });
        }
        return found;
    }

    private void read(Copy copy, String condition, Consumer<List<Cell>> rows) {
        CopyReader reader = link.dialect.tables().reader(link.connection, copy);
        link.run("lock rows of " + copy.destination().name(), () -> {
            writer.planFreely();
            // A reader may let go of the locks that it takes.
            Sql.execute(link.connection, "SELECT 1 FROM " + copy.name() + " WHERE " + condition + " FOR UPDATE");
            if (reader != null) {
                reader.read(condition, new Cells(copy, rows));
            }
        });
    }

    /** Empty if no row can have those values, as with a NULL. */
    private Optional<String> sameIn(Copy copy, List<String> columns, Row row) {
        StringJoiner condition = new StringJoiner(" AND ");
        for (String name : columns) {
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

    /** In the source's encoding. Empty if the source cannot have it. */
    private static Optional<Row> keyOf(Copy copy, List<Cell> row) {
        Map<Integer, byte[]> key = new HashMap<>();
        for (Cell cell : row) {
            byte[] bytes = cell.column().inKey() ? cell.bytes() : null;
            if (bytes != null) {
                key.put(cell.column().index(), bytes);
            }
        }
        return key.size() == copy.identity().size()
                ? Optional.of(Row.of(copy.destination().table().columns().size(), key))
                : Optional.empty();
    }

    /** It is {@code verbatim} if it came in the source's encoding. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Cell(Written column, @Nullable Object value, byte @Nullable [] verbatim) {
        byte @Nullable [] bytes() {
            return verbatim != null || value == null ? verbatim : column.type().spell(value);
        }
    }

    /** Gathers each row's cells. */
    private static final class Cells implements CopyReader.Sink {
        private final Copy copy;
        private final Consumer<List<Cell>> rows;
        private List<Cell> cells = new ArrayList<>();

        Cells(Copy copy, Consumer<List<Cell>> rows) {
            this.copy = copy;
            this.rows = rows;
        }

        @Override
        public void cell(Row row, int cell) {
            if (row.length(cell) < 0) {
                value(null);
                return;
            }
            Written column = copy.columns().get(cells.size());
            byte[] bytes = Arrays.copyOfRange(row.bytes(), cell + Row.HEADER, row.next(cell));
            cells.add(new Cell(column, column.type().read(bytes, 0, bytes.length), bytes));
        }

        @Override
        public void value(@Nullable Object value) {
            cells.add(new Cell(copy.columns().get(cells.size()), value, null));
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
            rows.accept(cells);
            cells = new ArrayList<>();
        }
    }
}
