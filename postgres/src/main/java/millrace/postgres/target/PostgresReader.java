package millrace.postgres.target;

import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import millrace.api.data.Row;
import millrace.postgres.session.CopyOutRows;
import millrace.postgres.values.PostgresType;
import millrace.sql.CopyReader;
import millrace.sql.Sql;
import millrace.sql.match.Written;
import millrace.sql.values.Texts;
import org.jspecify.annotations.Nullable;

/** Reads a copy back. What came from PostgreSQL is cast back to its source's type and form, so its bytes can be compared as they are. */
record PostgresReader(Connection connection, TargetTable table) implements CopyReader {
    /** The catalog's rows are seen as of the snapshot, and the function answers as of now. */
    private static final String REWRITTEN = """
            SELECT relfilenode IS DISTINCT FROM pg_relation_filenode(oid) FROM pg_class
            WHERE relkind = 'r' AND oid = ANY (ARRAY(SELECT relid::oid FROM pg_partition_tree(?::int8::oid)) || ?::int8::oid)
            """;

    /** The binary form of an array or a composite has the numbers of the types in it, which differ between databases. */
    boolean isPossible() {
        return table.copy().columns().stream()
                .allMatch(column -> !(column.type() instanceof PostgresType own)
                        || own.readsAsText()
                        || own.base().isBuiltIn());
    }

    /** Another numeric type may pad a value with zeros. */
    @Override
    public boolean isVerbatim(Written column) {
        TargetColumn.RoundTrip check = target(column).check();
        return column.type() instanceof PostgresType && (check == null || !check.byValue());
    }

    @Override
    public boolean read(String condition, Sink rows) throws SQLException {
        List<Written> columns = table.copy().columns();
        List<Boolean> verbatim = columns.stream().map(this::isVerbatim).toList();
        boolean whole = columns.size() == table.width() && !verbatim.contains(false);
        Savepoint before = connection.setSavepoint();
        CopyOutRows.read(
                connection,
                columns.stream()
                        .map(this::cell)
                        .collect(joining(
                                ", ", "SELECT ", " FROM " + table.relation().rows() + " WHERE " + condition)),
                whole ? rows::whole : row -> handOver(row, verbatim, rows));
        boolean rewritten = Sql.holds(
                connection, REWRITTEN, table.relation().oid(), table.relation().oid());
        // Lets go of its locks, which would hold up a TRUNCATE and add up over many tables.
        connection.rollback(before);
        connection.releaseSavepoint(before);
        return !rewritten;
    }

    private void handOver(Row row, List<Boolean> verbatim, Sink rows) {
        for (int place = 0, cell = row.start(); place < verbatim.size(); place++, cell = row.next(cell)) {
            if (verbatim.get(place) || row.length(cell) < 0) {
                rows.cell(row, cell);
            } else {
                rows.value(table.columns().get(place).held().read(row.bytes(), cell + Row.HEADER, row.length(cell)));
            }
        }
        rows.endRow();
    }

    private String cell(Written column) {
        TargetColumn target = target(column);
        if (!isVerbatim(column)) {
            return target.held().cellOf(column.name());
        }
        TargetColumn.RoundTrip check = target.check();
        return ((PostgresType) column.type()).cellOf(column.name() + (check == null ? "" : check.back()));
    }

    private TargetColumn target(Written column) {
        return table.columns().stream()
                .filter(each -> each.index() == column.index())
                .findFirst()
                .orElseThrow();
    }

    /** Deletes by the values of the key. Bytes that are no bytea are a form that has no text here, and find nothing. */
    int delete(List<Object> key) throws SQLException {
        List<TargetColumn> columns = table.identity();
        StringJoiner found =
                new StringJoiner(" AND ", "DELETE FROM " + table.relation().rows() + " t WHERE ", "");
        @Nullable Object[] texts = new Object[key.size()];
        for (int place = 0; place < texts.length; place++) {
            TargetColumn column = columns.get(place);
            found.add(column.comparable() + " " + column.equality() + " ?::text::"
                    + column.held().base().name());
            texts[place] = !(key.get(place) instanceof byte[] bytes)
                    ? Texts.print(key.get(place))
                    : column.held().base().catalogName().equals("bytea")
                            ? "\\x" + HexFormat.of().formatHex(bytes)
                            : null;
        }
        return Sql.update(connection, found.toString(), texts);
    }
}
