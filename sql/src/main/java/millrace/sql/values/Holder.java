package millrace.sql.values;

import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.UUID;
import java.util.function.Predicate;
import millrace.api.data.ValueType;
import org.jspecify.annotations.Nullable;

/** What a column at the target makes of a value. */
@FunctionalInterface
public interface Holder {
    /** The value in the form in which the column takes it, or null if it would be rounded, cut or changed. */
    @Nullable
    Object hold(Object value);

    /** Holds the values of a type, each in its kind's class. Integers are {@code Long}. No {@link Irregular} fits. */
    static Holder of(ValueType type) {
        return switch (type.kind()) {
            case BOOLEAN -> Numbers::toBoolean;
            case INTEGER -> integers(-1L << (type.size() - 1), ~(-1L << (type.size() - 1)));
            case DECIMAL -> value -> Numbers.toDecimal(value, type.size(), type.scale());
            case FLOAT -> Numbers::toFloat;
            case DOUBLE -> Numbers::toDouble;
            case TEXT, JSON -> value -> Texts.toText(value, type.size());
            case BINARY -> value -> Texts.toBinary(value, type.size());
            case UUID -> Texts::toUuid;
            case DATE -> Times::toDate;
            case TIME -> value -> Times.toDuration(value, type.scale(), Duration.ZERO, Duration.ofDays(1));
            case DURATION -> value -> Times.toDuration(value, type.scale(), Times.LONGEST.negated(), Times.LONGEST);
            case TIMESTAMP -> value -> Times.toTimestamp(value, type.scale());
            case INSTANT ->
                of(ValueType.time(ValueType.Kind.TIMESTAMP, type.scale()))
                        .then(value -> ((LocalDateTime) value).atOffset(ZoneOffset.UTC));
        };
    }

    /** The same for a source's cell, whose length is left for a target to judge. */
    static Holder ofCell(ValueType type) {
        return of(
                type.kind() == ValueType.Kind.TEXT || type.kind() == ValueType.Kind.BINARY
                        ? ValueType.of(type.kind())
                        : type);
    }

    static Holder integers(long least, long most) {
        return value -> {
            Long whole = Numbers.toLong(value);
            return whole != null && whole >= least && whole <= most ? whole : null;
        };
    }

    /** Passes what this one holds to another. */
    default Holder then(Holder next) {
        return value -> {
            Object held = hold(value);
            return held == null ? null : next.hold(held);
        };
    }

    /** Holds only what also meets a condition, which is given the held form. */
    default Holder where(Predicate<Object> condition) {
        return then(held -> condition.test(held) ? held : null);
    }

    /** Asks another for what this one does not hold. */
    default Holder or(Holder other) {
        return value -> {
            Object held = hold(value);
            return held != null ? held : other.hold(value);
        };
    }

    /** For an engine that has no NaN and no infinity. */
    default Holder finite() {
        return where(held ->
                !(held instanceof Double || held instanceof Float) || Double.isFinite(((Number) held).doubleValue()));
    }

    /** For a holder of dates, timestamps or instants. */
    default Holder inYears(int first, int last) {
        return where(held -> {
            int year = ((TemporalAccessor) held).get(ChronoField.YEAR);
            return year >= first && year <= last;
        });
    }

    /** For a column that pads its texts, and so cannot keep a space at the end. */
    default Holder unpadded() {
        return where(held -> !((String) held).endsWith(" "));
    }
}
