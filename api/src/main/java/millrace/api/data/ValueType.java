package millrace.api.data;

import org.jspecify.annotations.Nullable;

/**
 * A type in no engine's terms. Each source says which of these holds a column's values, and each target how it declares one.
 *
 * @param size an integer's bits, sign included; a decimal's digits; a text's characters; a binary's bytes. 0 is no limit.
 * @param scale the digits after the point, of a decimal or of a time's seconds
 */
public record ValueType(Kind kind, long size, int scale) {
    public static final ValueType TEXT = of(Kind.TEXT);

    /** Each names the Java class of its values. Any of them may also meet an {@link Irregular}. */
    public enum Kind {
        /** {@code Boolean}. */
        BOOLEAN,
        /** {@code Short}, {@code Integer} or {@code Long}. */
        INTEGER,
        /** {@code BigDecimal}, or a {@code Double} that is not finite. */
        DECIMAL,
        /** {@code Float}. */
        FLOAT,
        /** {@code Double}. */
        DOUBLE,
        /** {@code String}. A type with no kind of its own is this, in the text that its engine prints. */
        TEXT,
        /** {@code byte[]}. */
        BINARY,
        /** {@code LocalDate}. */
        DATE,
        /** A {@code Duration} since midnight, of up to 24 hours. */
        TIME,
        /** A {@code Duration} of up to 839 hours either way. */
        DURATION,
        /** {@code LocalDateTime}. */
        TIMESTAMP,
        /** An {@code OffsetDateTime} in UTC. */
        INSTANT,
        /** {@code UUID}. */
        UUID,
        /** {@code String}. */
        JSON
    }

    public static ValueType of(Kind kind) {
        return new ValueType(kind, 0, 0);
    }

    public static ValueType integer(int bits) {
        return new ValueType(Kind.INTEGER, bits, 0);
    }

    public static ValueType decimal(long digits, int scale) {
        return new ValueType(Kind.DECIMAL, digits, scale);
    }

    public static ValueType text(long characters) {
        return new ValueType(Kind.TEXT, characters, 0);
    }

    public static ValueType binary(long bytes) {
        return new ValueType(Kind.BINARY, bytes, 0);
    }

    /** One of the kinds that have seconds. */
    public static ValueType time(Kind kind, int fractionDigits) {
        return new ValueType(kind, 0, fractionDigits);
    }

    /** Whether a value is a NaN or an infinite number. */
    public static boolean isNotFinite(@Nullable Object value) {
        return (value instanceof Double || value instanceof Float) && !Double.isFinite(((Number) value).doubleValue());
    }

    /** Whether it has a limit, and that is at most this size. */
    public boolean isWithin(long most) {
        return size > 0 && size <= most;
    }
}
