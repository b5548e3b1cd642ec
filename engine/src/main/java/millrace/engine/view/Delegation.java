package millrace.engine.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.hashing.Hashing;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import millrace.api.data.Column;
import millrace.api.data.Table;
import millrace.api.data.ValueType;
import millrace.engine.setup.Expression;
import millrace.engine.setup.RowOptions;
import org.jspecify.annotations.Nullable;

/**
 * A list's stage lacks the columns that all of its targets exclude. So the capture works out each expression that reads one, into a
 * column that is named after the expression, and the target reads that column in its place.
 */
final class Delegation {
    private static final String PREFIX = "millrace_expr_";

    private Delegation() {}

    /** The capture's options, with a computed column for each such expression of its targets. */
    static RowOptions atCapture(RowOptions own, List<RowOptions> targets, Table origin) {
        Map<String, Expression> computed = new TreeMap<>();
        for (RowOptions target : targets) {
            Stream.concat(Stream.ofNullable(target.where()), target.formulas().values().stream())
                    .filter(expression -> readsAny(expression, own.excluded(), origin))
                    .map(expression -> guarded(expression, target))
                    .filter(expression -> readsAny(expression, own.excluded(), origin))
                    .forEach(expression -> computed.put(columnOf(expression), expression));
        }
        return computed.isEmpty() ? own : new RowOptions(own.where(), own.exclude(), computed, own.script());
    }

    /** A target's options for the stage's table. Its copy has none of those columns. */
    static RowOptions atTarget(RowOptions own, Table staged) {
        List<String> given = staged.columns().stream()
                .map(Column::name)
                .filter(Delegation::isDelegated)
                .toList();
        if (given.isEmpty()) {
            return own;
        }
        Map<String, Expression> computed = new LinkedHashMap<>();
        own.formulas().forEach((name, expression) -> computed.put(name, lookedUp(expression, own, given)));
        List<String> excluded = new ArrayList<>(own.excluded());
        excluded.addAll(given);
        return new RowOptions(
                own.where() == null ? null : lookedUp(own.where(), own, given), excluded, computed, own.script());
    }

    static boolean isDelegated(String column) {
        return column.startsWith(PREFIX);
    }

    /** One that is wrong is for its target to report, which holds back no other. */
    private static boolean readsAny(Expression expression, List<String> columns, Table origin) {
        try {
            return !columns.isEmpty()
                    && !Collections.disjoint(
                            origin.namesOf(expression.bind(origin.columns()).inputs()), columns);
        } catch (IllegalArgumentException e) {
            return false;
        }
    }

    private static Expression guarded(Expression expression, RowOptions mapping) {
        Expression where = mapping.where();
        return where == null || where.equals(expression) ? expression : new Guarded(expression, where);
    }

    private static Expression lookedUp(Expression expression, RowOptions mapping, List<String> given) {
        String column = columnOf(guarded(expression, mapping));
        return given.contains(column) ? new LookedUp(expression.text(), column) : expression;
    }

    private static String columnOf(Expression expression) {
        return PREFIX
                + HexFormat.of()
                        .toHexDigits(Hashing.komihash5_0()
                                .hashBytesToLong(expression.text().getBytes(UTF_8)));
    }

    /** NULL for the rows outside a filter, which the expression need not hold for. */
    private record Guarded(Expression expression, Expression where) implements Expression {
        @Override
        public String text() {
            return expression.text() + " where " + where.text();
        }

        @Override
        public Bound bind(List<Column> columns) {
            Bound value = expression.bind(columns);
            Bound inside = where.bind(columns);
            return new Reading(
                    Stream.concat(value.inputs().stream(), inside.inputs().stream())
                            .distinct()
                            .toList(),
                    value.type(),
                    row -> Boolean.TRUE.equals(inside.evaluate(row)) ? value.evaluate(row) : null);
        }
    }

    private record LookedUp(String text, String column) implements Expression {
        @Override
        public Bound bind(List<Column> columns) {
            int place = columns.stream().map(Column::name).toList().indexOf(column);
            return new Reading(List.of(place), columns.get(place).type().portable(), row -> row.apply(place));
        }
    }

    private record Reading(
            List<Integer> inputs, ValueType type, Function<IntFunction<@Nullable Object>, @Nullable Object> value)
            implements Expression.Bound {
        @Override
        public @Nullable Object evaluate(IntFunction<@Nullable Object> row) {
            return value.apply(row);
        }
    }
}
