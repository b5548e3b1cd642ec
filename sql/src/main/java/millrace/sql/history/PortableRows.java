package millrace.sql.history;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import millrace.api.data.Bytes;
import millrace.api.data.Column;
import millrace.api.data.Irregular;
import millrace.api.data.Portable;
import millrace.api.data.Row;
import millrace.api.data.Slabs;
import millrace.api.data.Table;
import millrace.api.data.ValueType;
import millrace.sql.CopyReader;
import millrace.sql.Dialect;
import millrace.sql.match.Copy;
import millrace.sql.values.Holder;
import org.jspecify.annotations.Nullable;

/** Reads a table whose columns are all {@link Portable} back from its copy. */
public final class PortableRows implements CopyReader.Sink {
    private static final String IN_UTC = "+00:00";
    private static final Set<String> NOT_FINITE = Set.of("NaN", "Infinity", "-Infinity");
    private static final Pattern TIME = Pattern.compile("(-?\\d{4,7})(-\\d\\d-\\d\\d(?: [\\d:.]+)?)(?:\\+00:00)?");
    private static final Holder TIMESTAMP = Holder.of(ValueType.time(ValueType.Kind.TIMESTAMP, 9));

    private final List<Column> columns;
    private final List<Holder> holders;
    private final Consumer<Row> rows;
    private final Bytes cells = new Bytes(256);
    private final Slabs slabs = new Slabs();
    private int next;

    private PortableRows(Table table, Consumer<Row> rows) {
        this.columns = table.columns();
        this.holders = columns.stream()
                .map(column -> Holder.of(column.type().portable()))
                .toList();
        this.rows = rows;
    }

    /** See {@link CopyReader#read}. */
    public static boolean read(Connection connection, Dialect dialect, Copy copy, String condition, Consumer<Row> rows)
            throws SQLException {
        return requireNonNull(dialect.tables().reader(connection, copy))
                .read(condition, new PortableRows(copy.destination().table(), rows));
    }

    /** A value that is not of its column's kind goes on as the text that it is, for a target to take or refuse. */
    @Override
    public void value(@Nullable Object value) {
        Object given = value instanceof String text
                ? parsed(text, columns.get(next).type().portable().kind())
                : value;
        Object held = given == null || given instanceof Irregular
                ? given
                : holders.get(next).hold(given);
        Portable.write(
                cells,
                held != null
                        ? held
                        : value instanceof String text
                                        && columns.get(next).type().portable().kind() != ValueType.Kind.TEXT
                                ? new Irregular(text)
                                : value);
        next++;
    }

    /** Reads the texts that Millrace writes and no holder takes: a number that is not finite, a zone, and a year that has not four digits. */
    private static Object parsed(String text, ValueType.Kind kind) {
        return switch (kind) {
            case DECIMAL, FLOAT, DOUBLE -> NOT_FINITE.contains(text) ? Double.valueOf(text) : text;
            case DATE, TIMESTAMP, INSTANT -> time(text, kind == ValueType.Kind.INSTANT);
            case BOOLEAN, INTEGER, TEXT, BINARY, TIME, DURATION, UUID, JSON -> text;
        };
    }

    private static Object time(String text, boolean zoned) {
        if (text.length() > 4 && text.charAt(4) == '-') {
            return zoned && text.endsWith(IN_UTC) ? text.substring(0, text.length() - IN_UTC.length()) : text;
        }
        Matcher parts = TIME.matcher(text);
        // It is read in a year that has every day.
        if (parts.matches() && TIMESTAMP.hold("2000" + parts.group(2)) instanceof LocalDateTime time) {
            LocalDateTime moved = time.withYear(Integer.parseInt(parts.group(1)));
            return moved.getDayOfMonth() == time.getDayOfMonth() ? moved : text;
        }
        return text;
    }

    /** Only a NULL comes as a cell. */
    @Override
    public void cell(Row row, int cell) {
        value(null);
    }

    @Override
    public void endRow() {
        next = 0;
        whole(slabs.take(cells));
    }

    @Override
    public void whole(Row row) {
        rows.accept(row);
    }
}
