package millrace.sql.plain;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.target.Step;
import millrace.sql.match.Cells;
import millrace.sql.match.Copy;
import millrace.sql.match.Written;
import org.jspecify.annotations.Nullable;

/**
 * A statement on one row.
 *
 * @param setting the columns whose new values are its first parameters
 * @param finding the columns whose old values are the rest, each as often as it stands
 * @param nulls the columns that it finds to be NULL, or null if it finds no row
 * @param absent the columns that it leaves as they are, or null if it updates none
 */
record RowSql(
        String text,
        Copy copy,
        List<Written> setting,
        List<Written> finding,
        @Nullable BitSet nulls,
        @Nullable BitSet absent) {
    private static final int LONGEST_CHAIN = 200;

    static RowSql insert(Copy copy) {
        String text = "INSERT INTO " + copy.name()
                + copy.columns().stream().map(Written::name).collect(joining(", ", " (", ")"))
                + copy.columns().stream()
                        .map(column -> column.column().parameter())
                        .collect(joining(", ", " VALUES (", ")"));
        return new RowSql(text, copy, copy.columns(), List.of(), null, null);
    }

    /** Gives a 1 and the {@link #unsure} columns, for each row that the change would find. */
    static RowSql select(Flavor flavor, Copy copy, RowChange change) {
        List<Written> finding = new ArrayList<>();
        BitSet nulls = nulls(copy, change);
        String text = "SELECT 1"
                + unsure(flavor, copy).stream()
                        .map(column -> ", " + column.name())
                        .collect(joining()) + " FROM " + copy.name() + " WHERE "
                + condition(flavor, copy, nulls, finding);
        return new RowSql(text, copy, List.of(), finding, nulls, null);
    }

    /** For changes of the same shape as this one. */
    static RowSql change(Flavor flavor, Copy copy, Step.Action action, RowChange change) {
        List<Written> finding = new ArrayList<>();
        BitSet nulls = nulls(copy, change);
        String condition = condition(flavor, copy, nulls, finding);
        String where = " WHERE "
                + (copy.isMultiset()
                        ? requireNonNullElse(flavor.oneRow(copy.name(), condition), condition)
                        : condition);
        if (action.deletes()) {
            return new RowSql("DELETE FROM " + copy.name() + where, copy, List.of(), finding, nulls, null);
        }
        BitSet absent = change.newRow().marked(Row.ABSENT);
        List<Written> present = copy.columns().stream()
                .filter(column -> !absent.get(column.index()))
                .toList();
        List<Written> setting = action == Step.Action.MOVE || present.stream().allMatch(Written::inKey)
                ? present
                : present.stream().filter(column -> !column.inKey()).toList();
        String assignments = setting.stream()
                .map(column -> column.name() + " = " + column.column().parameter())
                .collect(joining(", "));
        return new RowSql(
                "UPDATE " + copy.name() + " SET " + assignments + copy.keeping(setting) + where,
                copy,
                setting,
                finding,
                nulls,
                absent);
    }

    /** Whether one statement can be trusted to change the right rows of this table, and no more. */
    static boolean findsExactly(Flavor flavor, Copy copy) {
        return unsure(flavor, copy).isEmpty() && (!copy.isMultiset() || flavor.oneRow("", "") != null);
    }

    /** The columns of a row's identity that SQL cannot be made to compare exactly. */
    static List<Written> unsure(Flavor flavor, Copy copy) {
        return flavor.exactly("") != null
                ? List.of()
                : copy.identity().stream()
                        .filter(column -> RowByRow.isLoose(copy, column))
                        .toList();
    }

    boolean suits(RowChange change) {
        return nulls(copy, change).equals(nulls)
                && (absent == null || change.newRow().marked(Row.ABSENT).equals(absent));
    }

    @Nullable
    Object[] parameters(RowChange change) throws SQLException {
        @Nullable Object[] parameters = new Object[setting.size() + finding.size()];
        if (!setting.isEmpty()) {
            Cells.each(
                    change.newRow(),
                    setting,
                    (place, column, cell) -> parameters[place] = column.value(change, change.newRow(), cell));
        }
        Cells.each(
                change.identity(),
                finding,
                (place, column, cell) ->
                        parameters[setting.size() + place] = column.value(change, change.identity(), cell));
        return parameters;
    }

    private static BitSet nulls(Copy copy, RowChange change) {
        return copy.identityMayBeNull() ? change.identity().marked(Row.NULL) : new BitSet(0);
    }

    private static String condition(Flavor flavor, Copy copy, BitSet nulls, List<Written> finding) {
        List<String> all = new ArrayList<>();
        for (Written column : copy.identity()) {
            if (nulls.get(column.index())) {
                all.add(column.name() + " IS NULL");
                continue;
            }
            for (String equality : RowByRow.equalities(
                    flavor, copy, column, column.name(), column.column().parameter())) {
                all.add(equality);
                finding.add(column);
            }
        }
        return conjunction(all);
    }

    /** Each AND of a chain is one level deeper, and SQLite takes 1,000. */
    private static String conjunction(List<String> terms) {
        int half = terms.size() / 2;
        return terms.size() <= LONGEST_CHAIN
                ? String.join(" AND ", terms)
                : "(" + conjunction(terms.subList(0, half)) + ") AND (" + conjunction(terms.subList(half, terms.size()))
                        + ")";
    }
}
