package millrace.kafka.source.envelope;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import millrace.api.data.Irregular;
import millrace.api.data.IsoText;
import millrace.api.data.ValueType;
import millrace.api.data.ValueType.Kind;
import millrace.kafka.Marks;
import org.jspecify.annotations.Nullable;

/** The logical types of dates, times and intervals, in each {@code time.precision.mode} and {@code interval.handling.mode}. */
final class TimeTypes {
    private static final Irregular LATEST = new Irregular("infinity");
    private static final Irregular EARLIEST = new Irregular("-infinity");

    private static final LocalDate LATEST_DATE = LocalDate.of(-5_877_611, 6, 21);
    private static final LocalDate EARLIEST_DATE = LATEST_DATE.plusDays(1);

    /** Debezium counts a month as 30.4375 days, so nothing tells a duration this long from one with months. */
    private static final Duration MAY_HOLD_A_MONTH = Duration.ofDays(28);

    private static final Pattern INTERVAL = Pattern.compile(
            "P(-?\\d{1,10})Y(-?\\d{1,10})M(-?\\d{1,10})DT(-?\\d{1,10})H(-?\\d{1,10})M(-?\\d{1,10}(?:\\.\\d{1,9})?)S");

    /** The most that each character may be. */
    private static final String PLAIN_UTC = "9999-19-39T29:59:59.999999999";

    private static final int WHOLE_SECONDS = PLAIN_UTC.indexOf('.');

    private TimeTypes() {}

    /** Null if it is none of them. Only MySQL's times of day may be {@code durations}. */
    static @Nullable FieldType of(String name, boolean durations) {
        Kind time = durations ? Kind.DURATION : Kind.TIME;
        return switch (name.replaceFirst("^(io\\.debezium\\.time|org\\.apache\\.kafka\\.connect\\.data)\\.", ":")) {
            case ":Date" ->
                new FieldType(ValueType.of(Kind.DATE), json -> date(LocalDate.ofEpochDay(Json.whole(json))));
            case ":Time" -> duration(time, 3, ChronoUnit.MILLIS);
            case ":MicroTime" -> duration(time, 6, ChronoUnit.MICROS);
            case ":NanoTime" -> duration(time, 9, ChronoUnit.NANOS);
            case ":Timestamp" -> timestamp(3, ChronoUnit.MILLIS);
            case ":MicroTimestamp" -> timestamp(6, ChronoUnit.MICROS);
            case ":NanoTimestamp" -> timestamp(9, ChronoUnit.NANOS);
            case ":MicroDuration" -> interval(6, ChronoUnit.MICROS);
            case ":NanoDuration" -> interval(9, ChronoUnit.NANOS);
            case ":Year" -> new FieldType(ValueType.integer(16), Json::whole);
            case ":IsoDate" ->
                parsed(ValueType.of(Kind.DATE), text -> date(LocalDate.parse(text, DateTimeFormatter.ISO_DATE)));
            case ":IsoTime" ->
                parsed(
                        ValueType.time(time, 6),
                        text -> Duration.ofNanos(LocalTime.parse(text, DateTimeFormatter.ISO_TIME)
                                .toNanoOfDay()));
            case ":IsoTimestamp" ->
                parsed(
                        ValueType.time(Kind.TIMESTAMP, 6),
                        text -> timestamp(OffsetDateTime.parse(text).toInstant()));
            case ":ZonedTimestamp" -> parsed(ValueType.time(Kind.INSTANT, 6), TimeTypes::instant);
            case ":ZonedTime" -> parsed(ValueType.TEXT, TimeTypes::zonedTime).declaredAs("time with time zone");
            case ":Interval" -> parsed(ValueType.TEXT, TimeTypes::interval).declaredAs("interval");
            default -> null;
        };
    }

    private static FieldType parsed(ValueType type, Function<String, Object> parser) {
        return new FieldType(type, json -> parser.apply(Json.text(json)));
    }

    private static FieldType duration(Kind kind, int digits, ChronoUnit unit) {
        return new FieldType(ValueType.time(kind, digits), json -> inNanos(Duration.of(Json.whole(json), unit)));
    }

    private static Duration inNanos(Duration time) {
        return Duration.ofNanos(time.toNanos());
    }

    private static FieldType interval(int digits, ChronoUnit unit) {
        return new FieldType(ValueType.time(Kind.DURATION, digits), json -> {
            Duration time = Duration.of(Json.whole(json), unit);
            if (time.abs().compareTo(MAY_HOLD_A_MONTH) >= 0) {
                throw Unreadable.inexact(
                        "an interval is a number of seconds, which may stand for months of an average length",
                        "interval.handling.mode=string");
            }
            return time;
        });
    }

    private static FieldType timestamp(int digits, ChronoUnit unit) {
        return new FieldType(ValueType.time(Kind.TIMESTAMP, digits), json -> {
            long count = Json.whole(json);
            if (count == Marks.LATEST || count == Marks.EARLIEST) {
                return count > 0 ? LATEST : EARLIEST;
            }
            return timestamp(Instant.EPOCH.plus(count, unit));
        });
    }

    private static Object timestamp(Instant time) {
        long seconds = time.getEpochSecond();
        if (seconds == Math.floorDiv(Marks.LATEST, 1_000_000) || seconds == Math.floorDiv(Marks.EARLIEST, 1_000_000)) {
            return seconds > 0 ? LATEST : EARLIEST;
        }
        return LocalDateTime.ofEpochSecond(seconds, time.getNano(), ZoneOffset.UTC);
    }

    private static Object date(LocalDate date) {
        return date.equals(LATEST_DATE) ? LATEST : date.equals(EARLIEST_DATE) ? EARLIEST : date;
    }

    private static Object instant(String text) {
        if (isPlainUtc(text)) {
            return IsoText.timestamp(text.getBytes(US_ASCII), 0, text.length() - 1)
                    .atOffset(ZoneOffset.UTC);
        }
        return text.endsWith("infinity")
                ? text.startsWith("-") ? EARLIEST : LATEST
                : OffsetDateTime.parse(text).withOffsetSameInstant(ZoneOffset.UTC);
    }

    /** Nearly all are, and the JDK's parser takes longer than the rest of a record. */
    private static boolean isPlainUtc(String text) {
        int end = text.length() - 1;
        if (end < WHOLE_SECONDS || end > PLAIN_UTC.length() || text.charAt(end) != 'Z') {
            return false;
        }
        for (int at = 0; at < end; at++) {
            char most = PLAIN_UTC.charAt(at);
            char given = text.charAt(at);
            if (given > most || given < (Character.isDigit(most) ? '0' : most)) {
                return false;
            }
        }
        return true;
    }

    /** As PostgreSQL prints it. */
    private static String zonedTime(String text) {
        OffsetTime time = OffsetTime.parse(text);
        return DateTimeFormatter.ISO_LOCAL_TIME.format(time)
                + time.getOffset().getId().replace("Z", "+00").replaceFirst(":00$", "");
    }

    /** As PostgreSQL prints it, which is how Millrace keeps an interval in any other engine. */
    private static String interval(String text) {
        Matcher parts = INTERVAL.matcher(text);
        if (!parts.matches()) {
            throw Unreadable.malformed("an interval is not in the form PnYnMnDTnHnMnS");
        }
        StringJoiner printed = new StringJoiner(" ");
        String[] units = {"year", "mon", "day"};
        boolean afterNegative = false;
        for (int unit = 0; unit < units.length; unit++) {
            long count = Long.parseLong(parts.group(unit + 1));
            if (count != 0) {
                printed.add(
                        (afterNegative && count > 0 ? "+" : "") + count + " " + units[unit] + (count == 1 ? "" : "s"));
                afterNegative = count < 0;
            }
        }
        Duration time = Duration.ofHours(Long.parseLong(parts.group(4)))
                .plusMinutes(Long.parseLong(parts.group(5)))
                .plusNanos(new BigDecimal(parts.group(6)).movePointRight(9).longValueExact());
        if (!time.isZero() || printed.length() == 0) {
            Duration size = time.abs();
            printed.add(String.format(
                            Locale.ROOT,
                            "%s%02d:%02d:%02d.%09d",
                            time.isNegative() ? "-" : afterNegative ? "+" : "",
                            size.toHours(),
                            size.toMinutesPart(),
                            size.toSecondsPart(),
                            size.toNanosPart())
                    .replaceFirst("\\.?0{0,9}$", ""));
        }
        return printed.toString();
    }
}
