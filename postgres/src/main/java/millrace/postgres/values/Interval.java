package millrace.postgres.values;

import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import millrace.api.data.Bytes;
import org.jspecify.annotations.Nullable;

/** An interval that another engine has kept as the text that PostgreSQL printed. */
record Interval(int months, int days, long micros, String text) {
    private static final Pattern PRINTED = Pattern.compile(
            "(?:([-+]?\\d+) years? )?(?:([-+]?\\d+) mons? )?(?:([-+]?\\d+) days? )?(?:([-+]?)(\\d+):([0-5]\\d):([0-5]\\d(?:\\.\\d+)?) )?");

    /** Null unless it is such a text, with at most so many digits of a second. */
    static @Nullable Interval parse(Object value, int digits) {
        Matcher parts = PRINTED.matcher(value instanceof String text ? text + " " : " ");
        if (!parts.matches()) {
            return null;
        }
        BigDecimal seconds = number(parts, 7)
                .add(number(parts, 6)
                        .add(number(parts, 5).multiply(BigDecimal.valueOf(60)))
                        .multiply(BigDecimal.valueOf(60)));
        try {
            return seconds.stripTrailingZeros().scale() > digits
                    ? null
                    : new Interval(
                            number(parts, 1)
                                    .multiply(BigDecimal.valueOf(12))
                                    .add(number(parts, 2))
                                    .intValueExact(),
                            number(parts, 3).intValueExact(),
                            ("-".equals(parts.group(4)) ? seconds.negate() : seconds)
                                    .movePointRight(6)
                                    .longValueExact(),
                            value.toString());
        } catch (ArithmeticException e) {
            return null;
        }
    }

    private static BigDecimal number(Matcher parts, int group) {
        String digits = parts.group(group);
        return digits == null ? BigDecimal.ZERO : new BigDecimal(digits);
    }

    void write(Bytes out) {
        out.writeLong(micros);
        out.writeInt(days);
        out.writeInt(months);
    }

    @Override
    public String toString() {
        return text;
    }
}
