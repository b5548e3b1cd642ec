package millrace.mysql.target;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import millrace.api.data.Bytes;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.mysql.values.Form;
import millrace.mysql.values.MysqlType;
import millrace.sql.Sql;
import millrace.sql.match.Cells;
import millrace.sql.match.Written;
import millrace.sql.values.Texts;
import org.jspecify.annotations.Nullable;

/** Some columns of one image of each change, in the forms that the server takes many rows in. */
final class BulkRows {
    /** Types that would read a field's bytes as their own binary form, or as a text in another character set. */
    private static final Pattern FROM_UTF8 =
            Pattern.compile("(uuid|inet|json).*|.* COLLATE (?!utf8)\\w+", Pattern.DOTALL);

    /** Types that would read a text otherwise than the number that it spells. */
    private static final Pattern FROM_NUMBER = Pattern.compile("(bit|year).*");

    /** A prepared statement has at most 65,535. */
    private static final int MOST_PARAMETERS = 60_000;

    private final List<Written> columns;
    private final List<RowChange> changes;
    private final Function<RowChange, Row> image;
    private final boolean numbered;
    private final Bytes text = new Bytes(64);

    /** For each column, whether the source's cell is the field as it is. */
    private final boolean[] verbatim;

    BulkRows(List<Written> columns, List<RowChange> changes, Function<RowChange, Row> image, boolean numbered) {
        this.columns = columns;
        this.changes = changes;
        this.image = image;
        this.numbered = numbered;
        this.verbatim = new boolean[columns.size()];
        for (int place = 0; place < verbatim.length; place++) {
            Written column = columns.get(place);
            verbatim[place] = column.type() instanceof MysqlType own
                    && own.declaration().equals(column.column().declaration())
                    && own.form().isLiteral()
                    && own.form() != Form.JSON
                    && !own.column().typeName().equals("enum");
        }
    }

    /** The room to begin with, for their fields. */
    int capacity() {
        return (int) Math.min(4 << 20, (image.apply(changes.get(0)).size() + 16L) * changes.size());
    }

    /** The size of the longest image. */
    int longest() {
        int longest = 0;
        for (RowChange change : changes) {
            longest = Math.max(longest, image.apply(change).size());
        }
        return longest;
    }

    /** The names are those of the columns, after that of the number if there is one. Null if a row cannot go that way. */
    Sql.@Nullable Action as(Fields fields, Connection connection, String table, List<String> names)
            throws SQLException {
        for (int number = 0; number < changes.size(); number++) {
            if (numbered) {
                write(number, fields);
            }
            if (!writeRow(changes.get(number), fields)) {
                return null;
            }
        }
        List<String> values = new ArrayList<>(numbered ? List.of("?") : List.of());
        for (int place = 0; place < columns.size(); place++) {
            values.add(expression(place));
        }
        return () -> {
            long count = fields.send(connection, table, names, values);
            if (count != changes.size()) {
                throw new SQLException("the server took " + count + " of " + changes.size() + " rows", "22000");
            }
        };
    }

    private String expression(int place) {
        String declaration = columns.get(place).column().declaration();
        if (FROM_NUMBER.matcher(declaration).matches()) {
            return "CAST(? AS UNSIGNED)";
        }
        return !verbatim[place] && FROM_UTF8.matcher(declaration).matches() ? "CONVERT(? USING utf8mb4)" : "?";
    }

    private boolean writeRow(RowChange change, Fields fields) throws SQLException {
        Row row = image.apply(change);
        for (int place = 0, index = 0, cell = row.start(); place < verbatim.length; place++) {
            Written column = columns.get(place);
            for (; index < column.index(); index++) {
                cell = row.next(cell);
            }
            if (verbatim[place] && row.length(cell) >= 0) {
                fields.write(row.bytes(), cell + Row.HEADER, row.next(cell));
                continue;
            }
            Object value = column.value(change, row, cell);
            if (value == NoLabel.VALUE) {
                return false;
            }
            write(value, fields);
        }
        return fields.endRow();
    }

    private void write(@Nullable Object value, Fields fields) {
        if (value == null) {
            fields.writeNull();
        } else if (value instanceof String || value instanceof byte[]) {
            byte[] bytes = value instanceof String whole ? whole.getBytes(UTF_8) : (byte[]) value;
            fields.write(bytes, 0, bytes.length);
        } else {
            text.clear();
            Texts.write(text, value instanceof Boolean truth ? (Object) (truth ? 1L : 0L) : value);
            fields.write(text.array(), 0, text.size());
        }
    }

    /** As INSERTs of many rows each. Null if a value cannot go that way. */
    Sql.@Nullable Action asInserts(Connection connection, String table, List<String> names) throws SQLException {
        List<@Nullable Object> values = new ArrayList<>();
        for (int number = 0; number < changes.size(); number++) {
            RowChange change = changes.get(number);
            if (numbered) {
                values.add(number);
            }
            Row row = image.apply(change);
            Cells.each(row, columns, (place, column, cell) -> values.add(column.value(change, row, cell)));
        }
        if (values.contains(NoLabel.VALUE)) {
            return null;
        }
        String head = "INSERT INTO " + table + " (" + String.join(", ", names) + ") VALUES ";
        String tuple = columns.stream()
                .map(column -> column.column().parameter())
                .collect(joining(", ", numbered ? "(?, " : "(", ")"));
        int step = MOST_PARAMETERS / names.size() * names.size();
        return () -> {
            for (int first = 0; first < values.size(); first += step) {
                List<@Nullable Object> some = values.subList(first, Math.min(first + step, values.size()));
                Sql.update(
                        connection,
                        head + String.join(", ", Collections.nCopies(some.size() / names.size(), tuple)),
                        some.toArray());
            }
        };
    }
}
