package millrace.engine.view;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import millrace.api.connector.Problem;
import millrace.api.data.Bytes;
import millrace.api.data.Column;
import millrace.api.data.Portable;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.data.ValueType;
import millrace.engine.script.Layout;
import millrace.engine.setup.Expression;
import millrace.engine.setup.RowOptions;
import org.jspecify.annotations.Nullable;

/**
 * One mapping's row options, read against its table.
 *
 * @param kept the indexes of the origin's columns that stay, in order
 * @param computed the columns that follow those, by name
 * @param excluded the names that the file excludes, whether or not the table has them
 */
record Rules(
        Table origin,
        @Nullable Formula where,
        List<Integer> kept,
        Map<String, Formula> computed,
        List<String> excluded,
        Recipe recipe) {
    /** What is wrong goes to {@code problems}, and is left out. */
    static Rules of(Table origin, RowOptions options, Consumer<Problem> problems) {
        List<String> names = origin.columnNames();
        Set<String> hidden = new HashSet<>(options.excluded());
        hidden.addAll(options.formulas().keySet());
        hidden.retainAll(names);
        for (String key : origin.namesOf(origin.key())) {
            if (hidden.remove(key)) {
                problems.accept(new Problem(
                        origin.name(),
                        "its rows are found by " + key + ", which cannot be excluded or computed",
                        "take that column out of `exclude` and `computed`"));
            }
        }
        if (hidden.size() == names.size()
                && !hidden.isEmpty()
                && options.formulas().isEmpty()) {
            problems.accept(new Problem(
                    origin.name(), "`exclude` leaves it no column", "write `skip: true` to leave the table out"));
        }
        checkSpelling(origin, names, options.excluded(), problems);
        Binder binder = new Binder(origin, options.excluded(), problems);
        Formula where = options.where() == null ? null : binder.bind("`where`", options.where());
        if (where != null && where.bound.type().kind() != ValueType.Kind.BOOLEAN) {
            problems.accept(new Problem(
                    origin.name(),
                    "`where` is neither true nor false",
                    "write a condition, as in \"status != 'draft'\""));
        }
        Map<String, Formula> computed = new LinkedHashMap<>();
        Map<String, String> texts = new HashMap<>();
        options.formulas().forEach((name, expression) -> {
            Formula formula = binder.bind(
                    Delegation.isDelegated(name)
                            ? "the expression " + expression.text()
                            : "the computed column " + name,
                    expression);
            if (formula != null) {
                computed.put(name, formula);
                texts.put(name, formula.bound.type().kind() + " " + expression.text());
            }
        });
        return new Rules(
                origin,
                where,
                IntStream.range(0, names.size())
                        .filter(column -> !hidden.contains(names.get(column)))
                        .boxed()
                        .toList(),
                computed,
                options.excluded(),
                new Recipe(options.where() == null ? "" : options.where().text(), hidden, texts));
    }

    /** A pattern's list need not name a table's columns, so a name in another case would let the values through unnoticed. */
    private static void checkSpelling(
            Table origin, List<String> names, List<String> excluded, Consumer<Problem> problems) {
        for (String name : names) {
            if (!excluded.contains(name)
                    && excluded.stream().anyMatch(other -> other.equalsIgnoreCase(name) && !names.contains(other))) {
                problems.accept(new Problem(
                        origin.name(),
                        "`exclude` has its column " + name + " only in another case",
                        "add that spelling, or exclude the other one table by table"));
            }
        }
    }

    private record Binder(Table origin, List<String> excluded, Consumer<Problem> problems) {
        @Nullable
        Formula bind(String label, Expression expression) {
            try {
                return new Formula(
                        label, expression.bind(origin.columns()), origin, layoutOf(origin, excluded), excluded);
            } catch (IllegalArgumentException e) {
                problems.accept(new Problem(
                        origin.name(),
                        label + " is wrong: " + e.getMessage(),
                        "correct that CEL expression. The table's columns are "
                                + origin.columns().stream().map(Column::name).collect(joining(", "))));
                return null;
            }
        }
    }

    static Layout layoutOf(Table origin, List<String> excluded) {
        return new Layout(origin, Layout.nameOf(origin), name -> name, origin.key(), Set.copyOf(excluded));
    }

    boolean keepsColumns() {
        return recipe.hidden().isEmpty() && computed.isEmpty();
    }

    List<Column> columns() {
        List<Column> columns =
                new ArrayList<>(kept.stream().map(origin.columns()::get).toList());
        computed.forEach(
                (name, formula) -> columns.add(new Column(name, new Portable(formula.bound.type()), true, false)));
        return columns;
    }

    /** The new indexes of some of the origin's columns, with -1 for each that is gone. */
    List<Integer> placesOf(List<Integer> columns) {
        return columns.stream().map(kept::indexOf).toList();
    }

    /** Whether only a whole old row can tell if a changed row was inside the filter. */
    boolean filtersByMoreThanKey() {
        return where != null && !origin.key().containsAll(where.bound.inputs());
    }

    /** The names of the columns that an expression reads. */
    Set<String> read() {
        return Stream.concat(Stream.ofNullable(where), computed.values().stream())
                .flatMap(formula -> origin.namesOf(formula.bound.inputs()).stream())
                .collect(Collectors.toSet());
    }

    /** One of the origin's rows in the view's columns. Computed cells come from {@code whole}, and are absent where that lacks a value. */
    Row project(Row row, @Nullable Row whole, RowChange change) {
        if (keepsColumns()) {
            return row;
        }
        Bytes cells = new Bytes(row.size() + 32 * computed.size());
        for (int place = 0, column = 0, cell = row.start(); place < kept.size(); place++) {
            for (int wanted = kept.get(place); column < wanted; column++) {
                cell = row.next(cell);
            }
            cells.writeCell(row, cell);
        }
        for (Formula formula : computed.values()) {
            if (whole != null && formula.canRead(whole)) {
                Portable.write(cells, formula.of(whole, change));
            } else {
                cells.writeInt(Row.ABSENT);
            }
        }
        return cells.asRow();
    }

    /** One of the view's rows in the origin's columns, with those that it lacks absent. */
    Row widen(Row row) {
        Bytes cells = new Bytes(row.size());
        for (int column = 0, cell = row.start(); column < origin.columns().size(); column++) {
            if (kept.contains(column)) {
                cells.writeCell(row, cell);
                cell = row.next(cell);
            } else {
                cells.writeInt(Row.ABSENT);
            }
        }
        return cells.asRow();
    }
}
