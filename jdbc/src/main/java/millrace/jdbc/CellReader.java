package millrace.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Duration;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import millrace.api.data.Table;
import millrace.api.data.ValueType;
import millrace.api.data.ValueType.Kind;
import millrace.sql.values.Holder;
import millrace.sql.values.Texts;
import org.jspecify.annotations.Nullable;

/** Reads a driver's values. One that the driver would have to change is a failure. */
class CellReader {
    private static final Pattern TRUTH = Pattern.compile("(?i)(1|t|true)|0|f|false");
    private static final Holder DECIMALS = Holder.of(ValueType.of(Kind.DECIMAL));
    private static final Holder INTEGERS =
            Holder.of(ValueType.integer(Long.SIZE)).or(DECIMALS);
    private static final Holder UUIDS = Holder.of(ValueType.of(Kind.UUID));

    /** What a driver puts in place of bytes that are no text. */
    private static final char REPLACEMENT = 0xFFFD;

    private final JdbcTimes times;

    CellReader(JdbcTimes times) {
        this.times = times;
    }

    static CellReader of(Connection connection) throws SQLException {
        return connection.getMetaData().getDatabaseProductName().equals(DuckCells.PRODUCT)
                ? new DuckCells()
                : new CellReader(JdbcTimes.of(connection));
    }

    /** What to select for a column. */
    String expression(JdbcType type, String column) {
        return column;
    }

    /** What was selected, in the class that its type's kind names, or null for NULL. The name is the column's. */
    @Nullable
    Object value(JdbcType type, String name, ResultSet row, int column) throws SQLException {
        Kind kind = type.portable().kind();
        boolean isTime = kind == Kind.DATE || kind == Kind.TIME || kind == Kind.TIMESTAMP || kind == Kind.INSTANT;
        Object value = switch (kind) {
            case BINARY -> row.getBytes(column);
            case BOOLEAN -> truth(row, column);
            case INTEGER, DECIMAL, FLOAT, DOUBLE ->
                row.getObject(column) instanceof Number number ? number(type.portable(), number) : null;
            case DATE, TIME, DURATION, TIMESTAMP, INSTANT -> time(row, column, kind);
            case TEXT, JSON -> text(type, row, column);
            case UUID -> uuid(type, row, column);
        };
        if (value == null) {
            // A driver may give NULL for a date that is none.
            String shown = row.wasNull() && !isTime ? null : row.getString(column);
            if (shown == null) {
                return null;
            }
            throw new SQLException(
                    "the column " + name + " has a value that is no " + type.name() + ": " + Table.show(shown));
        }
        return value;
    }

    /** Like those below, it gives null for a value that it cannot take too. */
    @Nullable
    Object time(ResultSet row, int column, Kind kind) throws SQLException {
        Object value = times.read(row, column, kind);
        if (value instanceof OffsetDateTime instant) {
            return instant.withOffsetSameInstant(ZoneOffset.UTC);
        }
        return value instanceof LocalTime time ? Duration.ofNanos(time.toNanoOfDay()) : value;
    }

    private static @Nullable Object truth(ResultSet row, int column) throws SQLException {
        Matcher truth = TRUTH.matcher(requireNonNullElse(row.getString(column), ""));
        return truth.matches() ? truth.group(1) != null : null;
    }

    /** An integer's column may hold a fraction. A number of another class stands for the decimal that it prints as. */
    private static @Nullable Object number(ValueType type, Number given) {
        if (type.kind() == Kind.INTEGER) {
            return INTEGERS.hold(given);
        }
        if (Holder.of(type).hold(given) == null) {
            return null;
        }
        if (type.kind() == Kind.FLOAT) {
            return given instanceof Float ? given : Float.valueOf(given.toString());
        }
        if (type.kind() == Kind.DOUBLE) {
            return given instanceof Double ? given : Double.valueOf(given.toString());
        }
        return DECIMALS.hold(given);
    }

    private static @Nullable Object uuid(JdbcType type, ResultSet row, int column) throws SQLException {
        Object value = row.getObject(column) instanceof UUID uuid ? uuid : text(type, row, column);
        return value == null ? null : UUIDS.hold(value);
    }

    /** Only SQLite's texts have no size. Any of them may be a blob, or bytes that are not UTF-8. */
    private static @Nullable String text(JdbcType type, ResultSet row, int column) throws SQLException {
        Object value = type.code() == Types.CLOB && type.size() == 0 ? row.getObject(column) : null;
        if (value instanceof Number || value instanceof byte[]) {
            return value instanceof Number ? value.toString() : null;
        }
        String text = row.getString(column);
        boolean damaged = type.lax()
                && text != null
                && text.indexOf(REPLACEMENT) >= 0
                && !Arrays.equals(row.getBytes(column), text.getBytes(UTF_8));
        if (text == null || damaged) {
            return null;
        }
        return type.isPadded() ? Texts.unpadded(text) : text;
    }
}
