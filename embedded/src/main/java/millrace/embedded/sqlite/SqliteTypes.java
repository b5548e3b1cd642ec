package millrace.embedded.sqlite;

import com.fasterxml.jackson.jr.ob.JSON;
import java.math.BigDecimal;
import java.util.UUID;
import java.util.regex.Pattern;
import millrace.api.data.ValueType;
import millrace.jdbc.Affinity;
import millrace.sql.values.Holder;

/** SQLite's types. A column's declaration gives it only an affinity, by which it turns some texts into numbers. */
public final class SqliteTypes {
    private static final int LONG_DIGITS = 18;
    private static final Pattern NUMBER = Pattern.compile("\\s*[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d+)?\\s*");

    private static final Holder BLOB = value -> value instanceof byte[] ? value : null;
    private static final Holder INTEGER = Holder.integers(Long.MIN_VALUE, Long.MAX_VALUE);
    private static final Holder TEXT = Holder.of(ValueType.TEXT);

    /** It would store a NaN as NULL. */
    private static final Holder REAL =
            Holder.of(ValueType.of(ValueType.Kind.DOUBLE)).where(value -> !((Double) value).isNaN());

    private static final Holder NO_NUMBER =
            TEXT.where(text -> !NUMBER.matcher((String) text).matches());

    private SqliteTypes() {}

    /** The type that a new column gets. A decimal is text, since a REAL would round it. */
    public static String declare(ValueType type) {
        return switch (type.kind()) {
            case BOOLEAN, INTEGER -> "INTEGER";
            case DECIMAL -> type.scale() == 0 && type.isWithin(LONG_DIGITS) ? "INTEGER" : "TEXT";
            case FLOAT, DOUBLE -> "REAL";
            case BINARY -> "BLOB";
            case TEXT, JSON, UUID, DATE, TIME, DURATION, TIMESTAMP, INSTANT -> "TEXT";
        };
    }

    static Holder holder(String declaration) {
        return switch (Affinity.of(declaration)) {
            case INTEGER, NUMERIC -> numbers(INTEGER.or(REAL));
            case TEXT -> TEXT.or(BLOB);
            case BLOB, NONE ->
                value -> (value instanceof String || value instanceof BigDecimal
                                ? TEXT
                                : value instanceof Double || value instanceof Float
                                        ? REAL
                                        : BLOB.or(INTEGER).or(TEXT))
                        .hold(value);
            case REAL -> numbers(REAL);
        };
    }

    private static Holder numbers(Holder exact) {
        return exact.or(value -> value instanceof Number ? null : NO_NUMBER.hold(value))
                .or(BLOB);
    }
}
