package millrace.engine.kind;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import millrace.api.data.Bytes;
import millrace.api.data.Column;
import millrace.api.data.Ibmsnap;
import millrace.api.data.Irregular;
import millrace.api.data.Portable;
import millrace.api.data.TableKind;
import millrace.api.data.ValueType;
import org.jspecify.annotations.Nullable;

/**
 * How one measure is kept. It has a column of its own, and then any that a later run needs to go on from its value.
 *
 * @param type that of the column which it measures
 */
record Formula(TableKind.Measure measure, ValueType type) {
    /** How many of the source's rows a group has. */
    static final Formula ROWS = new Formula(
            new TableKind.Measure(Ibmsnap.ROWS.name(), TableKind.Measure.Function.COUNT, null), ValueType.TEXT);

    /** Room for the sum of 10^18 values, within what every engine's decimals have. */
    private static final int MORE_DIGITS = 19;

    private static final int MOST_DIGITS = 38;
    private static final int MORE_PLACES = 6;
    private static final ValueType COUNT = ValueType.integer(Long.SIZE);
    private static final Set<ValueType.Kind> NUMBERS =
            Set.of(ValueType.Kind.INTEGER, ValueType.Kind.DECIMAL, ValueType.Kind.FLOAT, ValueType.Kind.DOUBLE);
    private static final Set<ValueType.Kind> TIMES = Set.of(
            ValueType.Kind.DATE,
            ValueType.Kind.TIME,
            ValueType.Kind.DURATION,
            ValueType.Kind.TIMESTAMP,
            ValueType.Kind.INSTANT);

    /** Only a database knows the order of texts. */
    static boolean takes(TableKind.Measure.Function function, ValueType type) {
        return switch (function) {
            case COUNT -> true;
            case SUM, AVG -> NUMBERS.contains(type.kind());
            case MIN, MAX -> NUMBERS.contains(type.kind()) || TIMES.contains(type.kind());
        };
    }

    List<Column> columns() {
        Column count = column(Ibmsnap.PREFIX + "count_" + measure.name(), COUNT);
        return switch (measure.function()) {
            case COUNT -> List.of(column(measure.name(), COUNT));
            case SUM -> List.of(column(measure.name(), ofSum()));
            case AVG ->
                List.of(
                        column(measure.name(), ofMean()),
                        column(Ibmsnap.PREFIX + "sum_" + measure.name(), ofSum()),
                        count);
            case MIN, MAX -> List.of(column(measure.name(), type), count);
        };
    }

    private static Column column(String name, ValueType type) {
        return new Column(name, new Portable(type), true, false);
    }

    private ValueType ofSum() {
        if (type.kind() == ValueType.Kind.INTEGER) {
            return type.size() < Long.SIZE ? COUNT : ValueType.decimal(MOST_DIGITS, 0);
        }
        return type.kind() == ValueType.Kind.DECIMAL && type.size() > 0
                ? ValueType.decimal(
                        Math.max(type.size(), Math.min(type.size() + MORE_DIGITS, MOST_DIGITS)), type.scale())
                : ValueType.of(ValueType.Kind.DECIMAL);
    }

    private ValueType ofMean() {
        if (type.kind() == ValueType.Kind.INTEGER) {
            return ValueType.decimal(MORE_DIGITS + MORE_PLACES, MORE_PLACES);
        }
        return type.kind() == ValueType.Kind.DECIMAL && type.size() > 0
                ? ValueType.decimal(type.size() + MORE_PLACES, type.scale() + MORE_PLACES)
                : ValueType.of(ValueType.Kind.DECIMAL);
    }

    /** Whether a value can be worked with, as a NaN or an infinite date cannot. */
    boolean admits(@Nullable Object value) {
        return measure.function() == TableKind.Measure.Function.COUNT
                || !(value instanceof Irregular || ValueType.isNotFinite(value));
    }

    /** Writes the cells for one row that comes, or with a negative sign goes. */
    void writeShare(Bytes cells, @Nullable Object value, long sign) {
        long count = value == null ? 0 : sign;
        List<@Nullable Object> share = switch (measure.function()) {
            case COUNT -> Arrays.asList(count);
            case SUM -> Arrays.asList(number(value).multiply(BigDecimal.valueOf(sign)));
            case AVG -> Arrays.asList(null, number(value).multiply(BigDecimal.valueOf(sign)), count);
            case MIN, MAX -> Arrays.asList(value, count);
        };
        share.forEach(cell -> Portable.write(cells, cell));
    }

    /** Takes its columns' values, from a share or from stored totals. */
    Figure read(Iterator<@Nullable Object> cells) {
        Object own = cells.next();
        return switch (measure.function()) {
            case COUNT, SUM -> new Figure.Sum(number(own));
            case AVG -> new Figure.Mean(number(cells.next()), number(cells.next()), type.scale() + MORE_PLACES);
            case MIN, MAX ->
                new Figure.Extreme(
                        measure.function() == TableKind.Measure.Function.MAX,
                        own instanceof Number ? number(own) : own,
                        number(cells.next()).longValue());
        };
    }

    /** A float counts as the decimal that it prints as, so that taking it away again leaves nothing. */
    private static BigDecimal number(@Nullable Object value) {
        if (value instanceof BigDecimal number) {
            return number;
        }
        return value instanceof Long whole
                ? BigDecimal.valueOf(whole)
                : value == null ? BigDecimal.ZERO : new BigDecimal(value.toString());
    }
}
