package millrace.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import millrace.api.data.Irregular;
import millrace.api.data.IsoText;
import millrace.api.data.ValueType.Kind;
import org.jspecify.annotations.Nullable;

/**
 * Has DuckDB itself convert what its driver would change. That passes an instant through the JVM's zone, takes an infinity for a
 * far date, and prints a list so that its elements cannot be told apart.
 */
public final class DuckCells extends CellReader {
    static final String PRODUCT = "DuckDB";

    DuckCells() {
        super(JdbcTimes.STANDARD);
    }

    public static String asText(String column) {
        return "CAST(" + column + " AS VARCHAR)";
    }

    /** What to select for a date or a timestamp, for {@link #dated} to read. */
    public static String asMicros(String column) {
        return "CASE WHEN isfinite(" + column + ") THEN " + asText("epoch_us(" + column + ")") + " ELSE "
                + asText(column) + " END";
    }

    /** A timestamp with no zone, or an infinity. */
    public static @Nullable Object dated(ResultSet row, int column) throws SQLException {
        String micros = row.getString(column);
        if (micros == null || micros.endsWith("infinity")) {
            return micros == null ? null : new Irregular(micros);
        }
        return LocalDate.EPOCH.atStartOfDay().plus(Long.parseLong(micros), ChronoUnit.MICROS);
    }

    @Override
    String expression(JdbcType type, String column) {
        return switch (type.portable().kind()) {
            case DATE, TIMESTAMP, INSTANT -> asMicros(column);
            case TEXT, JSON, TIME, DURATION -> asText(column);
            case BOOLEAN, INTEGER, DECIMAL, FLOAT, DOUBLE, BINARY, UUID -> column;
        };
    }

    @Override
    @Nullable
    Object time(ResultSet row, int column, Kind kind) throws SQLException {
        if (kind == Kind.TIME) {
            String text = row.getString(column);
            return text == null ? null : IsoText.duration(text.getBytes(UTF_8), 0, text.length());
        }
        Object value = dated(row, column);
        if (!(value instanceof LocalDateTime time) || kind == Kind.TIMESTAMP) {
            return value;
        }
        return kind == Kind.DATE ? time.toLocalDate() : time.atOffset(ZoneOffset.UTC);
    }
}
