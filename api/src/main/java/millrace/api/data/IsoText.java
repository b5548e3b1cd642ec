package millrace.api.data;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoField;

/** Dates and times as SQL engines print them, as in {@code 2020-02-29 23:59:59.25}. The JDK's formatters take ten times as long. */
public final class IsoText {
    private static final int DATE_LENGTH = 10;
    private static final int NANO_DIGITS = 9;

    private IsoText() {}

    /** Whether the text starts with a date whose year has four digits. */
    public static boolean startsWithDate(byte[] text, int at, int length) {
        return length >= DATE_LENGTH && text[at + 4] == '-' && text[at + 7] == '-';
    }

    /** Throws a {@link DateTimeException} if there is no such day. */
    public static LocalDate date(byte[] text, int at) {
        return LocalDate.of(number(text, at, at + 4), number(text, at + 5, at + 7), number(text, at + 8, at + 10));
    }

    /** Throws a {@link DateTimeException} if there is no such day. */
    public static LocalDateTime timestamp(byte[] text, int at, int length) {
        return date(text, at).atTime(LocalTime.ofNanoOfDay(nanos(text, at + DATE_LENGTH + 1, at + length)));
    }

    /** The hours may have a sign and any number of digits. */
    public static Duration duration(byte[] text, int at, int length) {
        return Duration.ofNanos(text[at] == '-' ? -nanos(text, at + 1, at + length) : nanos(text, at, at + length));
    }

    public static void write(Bytes out, LocalDate date) {
        writeDate(out, date.getYear(), date.getMonthValue(), date.getDayOfMonth());
    }

    public static void write(Bytes out, LocalDateTime time) {
        write(out, time.toLocalDate());
        out.writeByte(' ');
        writeTime(out, time.getHour(), time.getMinute(), time.getSecond(), time.getNano());
    }

    public static void write(Bytes out, Duration time) {
        if (time.isNegative()) {
            out.writeByte('-');
        }
        Duration size = time.abs();
        writeTime(out, size.toHours(), size.toMinutesPart(), size.toSecondsPart(), size.toNanosPart());
    }

    /** As in {@code 2020-02-29T23:59:59.250Z}, with so many digits in the fraction. The year has at most four. */
    public static String instant(LocalDateTime utc, int digits) {
        Bytes out = new Bytes(32);
        write(out, utc.toLocalDate());
        out.writeByte('T');
        writeTime(out, utc.getHour(), utc.getMinute(), utc.getSecond(), 0);
        if (digits > 0) {
            out.writeByte('.');
            out.writeDigits(utc.get(ChronoField.NANO_OF_SECOND), NANO_DIGITS);
            out.cut(out.size() - NANO_DIGITS + digits);
        }
        out.writeByte('Z');
        return new String(out.array(), 0, out.size(), ISO_8859_1);
    }

    public static void writeDate(Bytes out, int year, int month, int day) {
        if (year < 0) {
            out.writeByte('-');
        }
        out.writeDigits(Math.abs(year), 4);
        out.writeByte('-');
        out.writeDigits(month, 2);
        out.writeByte('-');
        out.writeDigits(day, 2);
    }

    /** A fraction has six digits, or nine if it needs them. */
    public static void writeTime(Bytes out, long hours, int minutes, int seconds, int nanos) {
        out.writeDigits(hours, 2);
        out.writeByte(':');
        out.writeDigits(minutes, 2);
        out.writeByte(':');
        out.writeDigits(seconds, 2);
        if (nanos != 0) {
            out.writeByte('.');
            boolean micros = nanos % 1000 == 0;
            out.writeDigits(micros ? nanos / 1000 : nanos, micros ? 6 : NANO_DIGITS);
        }
    }

    private static long nanos(byte[] text, int at, int end) {
        int colon = at;
        while (text[colon] != ':') {
            colon++;
        }
        long seconds = number(text, at, colon) * 3600L
                + number(text, colon + 1, colon + 3) * 60L
                + number(text, colon + 4, colon + 6);
        long nanos = seconds;
        for (int place = colon + 7; place < colon + 7 + NANO_DIGITS; place++) {
            nanos = nanos * 10 + (place < end ? text[place] - '0' : 0);
        }
        return nanos;
    }

    private static int number(byte[] text, int from, int to) {
        int number = 0;
        for (int at = from; at < to; at++) {
            number = number * 10 + text[at] - '0';
        }
        return number;
    }
}
