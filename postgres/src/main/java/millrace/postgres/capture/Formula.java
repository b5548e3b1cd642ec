package millrace.postgres.capture;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Bytes;
import millrace.api.data.Column;
import millrace.api.data.Row;
import millrace.api.data.Table;
import millrace.postgres.session.Quote;
import millrace.postgres.values.PostgresType;
import millrace.sql.Sql;
import org.jspecify.annotations.Nullable;

/**
 * A generated column that the log leaves out, and the query by which the source computes it again. Its expression is
 * immutable, so that gives what the row had. All cells are in their text forms.
 *
 * @param inputs the indexes of the columns that it is computed from
 */
record Formula(int column, List<Integer> inputs, String query) {
    private static final String DEFINITIONS = """
            SELECT g.attname, format('(%s)::%s', pg_get_expr(adbin, adrelid), format_type(g.atttypid, g.atttypmod)), i.names, i.types
            FROM pg_attribute g JOIN pg_attrdef ON adrelid = g.attrelid AND adnum = g.attnum,
              LATERAL (SELECT coalesce(array_agg(attname::text), '{}') AS names,
                  coalesce(array_agg(format_type(atttypid, atttypmod)
                    || CASE WHEN attcollation <> 0 THEN ' COLLATE ' || attcollation::regcollation ELSE '' END), '{}') AS types
                FROM pg_attribute WHERE attrelid = adrelid AND attnum > 0 AND adbin::text LIKE '%:varattno ' || attnum || ' %') i
            WHERE g.attrelid = ?::int8::oid AND g.attgenerated <> ''
            """;

    static boolean isNeeded(Column column) {
        return !((PostgresType) column.type()).logged();
    }

    static List<Formula> of(Connection connection, Table table, long oid) throws SQLException {
        List<String> names = table.columnNames();
        List<Formula> all = Sql.list(
                connection,
                DEFINITIONS,
                row -> {
                    String[] inputs = (String[]) row.getArray(3).getArray();
                    String[] types = (String[]) row.getArray(4).getArray();
                    StringBuilder cells = new StringBuilder();
                    for (int place = 0; place < inputs.length; place++) {
                        cells.append(", unnest(?::text[])::" + types[place] + " AS " + Quote.name(inputs[place]));
                    }
                    return new Formula(
                            names.indexOf(row.getString(1)),
                            Stream.of(inputs).map(names::indexOf).toList(),
                            "SELECT CASE num_nulls(v) WHEN 0 THEN concat(v) END FROM (SELECT "
                                    + withoutParameters(row.getString(2))
                                    + " AS v FROM (SELECT generate_series(1, ?) AS millrace_row" + cells
                                    + ") r OFFSET 0) r");
                },
                oid);
        if (all.stream()
                .anyMatch(formula -> formula.column() < 0 || formula.inputs().contains(-1))) {
            throw ReplicationException.changed(table.name());
        }
        return all.stream()
                .filter(formula -> isNeeded(table.columns().get(formula.column())))
                .toList();
    }

    /** The driver takes a question mark outside quotes for a parameter, unless it is doubled. */
    private static String withoutParameters(String expression) {
        return Pattern.compile("'[^']*'|\"[^\"]*\"|\\?")
                .matcher(expression)
                .replaceAll(token -> token.group().equals("?") ? "??" : Matcher.quoteReplacement(token.group()));
    }

    /** The rows with this column filled in. Each has every input, in {@code inputRows}. */
    List<Row> fill(Connection connection, List<Row> rows, List<Row> inputRows) throws SQLException {
        List<Object> parameters = new ArrayList<>(List.of(rows.size()));
        for (int input : inputs) {
            parameters.add(
                    inputRows.stream().map(row -> text(row, row.cell(input))).toArray(String[]::new));
        }
        Iterator<Row> next = rows.iterator();
        return Sql.list(connection, query, result -> with(next.next(), result.getString(1)), parameters.toArray());
    }

    private Row with(Row row, @Nullable String value) {
        int cell = row.cell(column);
        Bytes cells = new Bytes(row.size());
        cells.write(row.bytes(), row.start(), cell - row.start());
        if (value == null) {
            cells.writeInt(Row.NULL);
        } else {
            cells.writeCell(value.getBytes(UTF_8));
        }
        cells.write(row.bytes(), row.next(cell), row.end() - row.next(cell));
        return cells.asRow();
    }

    private static @Nullable String text(Row row, int cell) {
        return row.length(cell) < 0 ? null : new String(row.bytes(), cell + Row.HEADER, row.length(cell), UTF_8);
    }
}
