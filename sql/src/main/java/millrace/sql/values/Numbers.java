package millrace.sql.values;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.regex.Pattern;
import millrace.api.data.ValueType;
import org.jspecify.annotations.Nullable;

/** Exact conversions to numbers. Each gives null for a value that it would change. */
final class Numbers {
    /** With no zero in front, since {@code 007} is not what comes back. */
    private static final Pattern PLAIN = Pattern.compile("-?(0|[1-9]\\d{0,999})(\\.\\d{1,999})?");

    private static final int LONG_DIGITS = 19;

    private Numbers() {}

    static @Nullable Boolean toBoolean(Object value) {
        if (value instanceof Boolean truth) {
            return truth;
        }
        Long whole = toLong(value);
        if (whole == null || whole < 0 || whole > 1) {
            return null;
        }
        return whole == 1;
    }

    static @Nullable Long toLong(Object value) {
        if (value instanceof Long whole) {
            return whole;
        }
        if (value instanceof Integer || value instanceof Short) {
            return ((Number) value).longValue();
        }
        if (toDecimal(value, LONG_DIGITS, 0) instanceof BigDecimal number
                && number.toBigInteger().bitLength() < Long.SIZE) {
            return number.longValue();
        }
        return null;
    }

    /** With no limit on digits, any scale will do. What is not finite stays a {@code Double}. */
    static @Nullable Object toDecimal(Object value, long digits, int scale) {
        if (ValueType.isNotFinite(value)) {
            return ((Number) value).doubleValue();
        }
        BigDecimal number = exact(value);
        if (number == null || digits == 0) {
            return number;
        }
        BigDecimal scaled = number.setScale(scale, RoundingMode.DOWN);
        return scaled.compareTo(number) == 0 && (scaled.signum() == 0 || scaled.precision() <= digits) ? scaled : null;
    }

    static @Nullable Double toDouble(Object value) {
        if (isFloating(value)) {
            return ((Number) value).doubleValue();
        }
        BigDecimal number = exact(value);
        return number != null && isSame(number, number.doubleValue()) ? number.doubleValue() : null;
    }

    static @Nullable Float toFloat(Object value) {
        if (isFloating(value)) {
            float narrow = ((Number) value).floatValue();
            return Double.compare(narrow, ((Number) value).doubleValue()) == 0 ? narrow : null;
        }
        BigDecimal number = exact(value);
        return number != null && isSame(number, number.floatValue()) ? number.floatValue() : null;
    }

    /** A binary fraction stands for the decimal that it prints as. */
    private static boolean isSame(BigDecimal number, Number binary) {
        return Double.isFinite(binary.doubleValue()) && new BigDecimal(binary.toString()).compareTo(number) == 0;
    }

    private static boolean isFloating(Object value) {
        return value instanceof Double || value instanceof Float;
    }

    private static @Nullable BigDecimal exact(Object value) {
        if (value instanceof BigDecimal number) {
            return number;
        }
        if (value instanceof Boolean truth) {
            return truth ? BigDecimal.ONE : BigDecimal.ZERO;
        }
        if (value instanceof Number
                || (value instanceof String text && PLAIN.matcher(text).matches())) {
            return new BigDecimal(value.toString());
        }
        return null;
    }
}
