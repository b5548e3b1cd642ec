package millrace.postgres.values;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import millrace.api.data.Irregular;
import millrace.api.data.IsoText;

/** Reads the texts that PostgreSQL prints under Millrace's session settings. */
final class TextForms {
    private static final Pattern NOT_OF_A_NUMBER = Pattern.compile("[$,]");
    private static final Pattern ANY_YEAR = Pattern.compile("(\\d+)(-\\d\\d-\\d\\d)( [\\d:.]+)?(?:\\+00)?( BC)?");
    private static final int ZONE_LENGTH = "+00".length();

    private TextForms() {}

    /** Integers are the commonest cells, and the JDK parses only strings. */
    static long integer(byte[] text, int at, int length) {
        boolean negative = text[at] == '-';
        long below = 0;
        for (int place = negative ? at + 1 : at; place < at + length; place++) {
            below = below * 10 - (text[place] - '0');
        }
        return negative ? below : -below;
    }

    static Object numeric(String text) {
        return Character.isDigit(text.charAt(text.length() - 1)) ? new BigDecimal(text) : Double.valueOf(text);
    }

    static Object money(String text) {
        return new BigDecimal(NOT_OF_A_NUMBER.matcher(text).replaceAll(""));
    }

    static Object date(byte[] text, int at, int length) {
        if (isCommon(text, at, length)) {
            return IsoText.date(text, at);
        }
        Object time = uncommon(new String(text, at, length, UTF_8));
        return time instanceof LocalDateTime regular ? regular.toLocalDate() : time;
    }

    /** With or without the zone, which is UTC. */
    static Object timestamp(byte[] text, int at, int length) {
        return isCommon(text, at, length)
                ? IsoText.timestamp(text, at, text[at + length - ZONE_LENGTH] == '+' ? length - ZONE_LENGTH : length)
                : uncommon(new String(text, at, length, UTF_8));
    }

    private static boolean isCommon(byte[] text, int at, int length) {
        return IsoText.startsWithDate(text, at, length) && text[at + length - 1] != 'C';
    }

    /** A year before 1 or after 9999, or an infinity. */
    private static Object uncommon(String text) {
        Matcher parts = ANY_YEAR.matcher(text);
        if (!parts.matches()) {
            return new Irregular(text);
        }
        int year = Integer.parseInt(parts.group(1));
        byte[] inLeapYear = ("2000" + parts.group(2) + requireNonNullElse(parts.group(3), " 00:00:00")).getBytes(UTF_8);
        return IsoText.timestamp(inLeapYear, 0, inLeapYear.length).withYear(parts.group(4) == null ? year : 1 - year);
    }
}
