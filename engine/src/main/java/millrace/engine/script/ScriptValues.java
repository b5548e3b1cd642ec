package millrace.engine.script;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.TemporalAccessor;
import java.util.UUID;
import millrace.api.data.Column;
import millrace.api.data.Irregular;
import millrace.api.data.Table;
import millrace.api.data.ValueType;
import org.jspecify.annotations.Nullable;

/** Values in the classes that a script expects, whichever engine they come from. */
final class ScriptValues {
    private ScriptValues() {}

    static @Nullable Object shown(@Nullable Object value, Column column) {
        if (value instanceof Short || value instanceof Long) {
            long whole = ((Number) value).longValue();
            if (whole == (int) whole && column.type().intended().isWithin(Integer.SIZE)) {
                return (int) whole;
            }
        } else if (value instanceof Duration time && column.type().portable().kind() == ValueType.Kind.TIME) {
            return time.toDays() == 0 ? LocalTime.ofNanoOfDay(time.toNanos()) : "24:00:00";
        } else if (value instanceof String text) {
            return asIntended(text, column.type().intended().kind());
        }
        return value instanceof Irregular irregular ? irregular.text() : value;
    }

    /** A text stays one unless it spells what its column is declared to hold. */
    private static Object asIntended(String text, ValueType.Kind kind) {
        try {
            return switch (kind) {
                case BOOLEAN -> text.matches("[01]") ? (Object) text.equals("1") : text;
                case DATE -> LocalDate.parse(text);
                case TIME -> LocalTime.parse(text);
                case TIMESTAMP ->
                    DateTimeFormatter.ISO_DATE_TIME.parseBest(
                            text.replace(' ', 'T'), OffsetDateTime::from, LocalDateTime::from);
                default -> text;
            };
        } catch (DateTimeParseException e) {
            return text;
        }
    }

    /** The bytes of a cell that holds exactly this value. */
    static byte[] cell(Object value, Column column) {
        Object plain = plain(value);
        byte[] cell = plain == null ? null : column.type().spell(plain);
        if (cell == null) {
            throw new IllegalArgumentException(
                    "the column " + column.name() + " is " + column.type().declaration() + ", and cannot hold the "
                            + value.getClass().getSimpleName() + " " + Table.show(value) + " as it is");
        }
        return cell;
    }

    /** In a class that {@link ValueType.Kind} names, or null if it has none. */
    private static @Nullable Object plain(Object value) {
        if (value instanceof String
                || value instanceof Integer
                || value instanceof Long
                || value instanceof BigDecimal
                || value instanceof Boolean
                || value instanceof Double
                || value instanceof Float
                || value instanceof Short
                || value instanceof byte[]
                || value instanceof UUID
                || value instanceof LocalDate
                || value instanceof LocalDateTime
                || value instanceof Duration) {
            return value;
        }
        if (value instanceof Instant || value instanceof OffsetDateTime || value instanceof ZonedDateTime) {
            return Instant.from((TemporalAccessor) value).atOffset(ZoneOffset.UTC);
        }
        if (value instanceof LocalTime time) {
            return Duration.ofNanos(time.toNanoOfDay());
        }
        return value instanceof BigInteger whole ? new BigDecimal(whole) : null;
    }
}
