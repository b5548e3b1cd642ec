package millrace.sql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;
import millrace.api.data.CascadeGraph;
import millrace.api.data.Reference;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.data.TableName;
import millrace.api.target.Step;
import millrace.sql.match.Copy;
import millrace.sql.match.Written;
import org.jspecify.annotations.Nullable;

/**
 * Repeats at the target what the source's foreign keys did without logging it. Where the rows that an action changes have
 * children of their own, their referenced values are read first, and the action goes on from those.
 */
final class Cascades {
    /** The most rows of one parent whose values are held at once. */
    private static final int PAGE_ROWS = 5_000;

    private final Connection connection;
    private final Map<TableName, Copy> copies = new HashMap<>();
    private final CascadeGraph graph;
    private final Map<TableName, Boolean> inCircle = new HashMap<>();

    /** A parent's referenced values, and what they became. Null for a parent that was deleted. */
    private record Move(
            List<@Nullable Object> from, @Nullable List<@Nullable Object> to) {}

    Cascades(Connection connection, Collection<Copy> all) {
        this.connection = connection;
        all.forEach(copy -> copies.put(copy.destination().table().name(), copy));
        this.graph = new CascadeGraph(
                all.stream().map(copy -> copy.destination().table()).toList());
    }

    void apply(Step.Propagate step) throws SQLException {
        for (RowChange cause : step.causes()) {
            Row after = cause.after();
            boolean carried = after != null && step.reference().onUpdate() == Reference.Action.CASCADE;
            List<@Nullable Object> from = new ArrayList<>();
            List<@Nullable Object> to = new ArrayList<>();
            List<Written> columns = copy(step.reference()).at(step.reference().columns());
            for (int place = 0; place < columns.size(); place++) {
                int index = step.reference().parentColumns().get(place);
                // The child's column, fed from the parent's cell.
                Written child = columns.get(place);
                Written column = new Written(
                        index, cause.table().columns().get(index).type(), child.column(), child.name(), false);
                int old = cause.identity().cell(index);
                // No child can hold a value that does not fit, so NULL, which finds none, will do.
                from.add(cause.identity().length(old) < 0 ? null : column.held(cause.identity(), old));
                to.add(
                        carried
                                ? column.value(
                                        cause, cause.newRow(), cause.newRow().cell(index))
                                : null);
            }
            follow(step.reference(), new Move(from, after == null ? null : to));
        }
    }

    private void follow(Reference reference, Move move) throws SQLException {
        if (move.from().contains(null)) {
            return;
        }
        Copy child = copy(reference);
        List<Written> key = child.at(reference.columns());
        Reference.Action action = move.to() == null ? reference.onDelete() : reference.onUpdate();
        List<@Nullable Object> to =
                action == Reference.Action.SET_NULL ? Collections.nCopies(key.size(), null) : move.to();
        List<Reference> onward = graph.from(reference.child()).stream()
                .filter(next -> to == null
                        ? next.onDelete() != Reference.Action.NONE
                        : next.onUpdate() != Reference.Action.NONE
                                && !Collections.disjoint(next.parentColumns(), reference.columns()))
                .toList();
        if (onward.isEmpty()) {
            change(child, key, to, key, move.from());
            return;
        }
        List<Written> read = child.at(Stream.concat(
                        reference.columns().stream(), onward.stream().flatMap(next -> next.parentColumns().stream()))
                .distinct()
                .toList());
        // An update may leave its rows equal under a collation, and so cannot go a page at a time.
        int most = to == null ? PAGE_ROWS : 0;
        // Children go before their parents, unless that could come back to the same rows.
        boolean childrenFirst =
                to == null && !inCircle.computeIfAbsent(reference.child(), table -> graph.leads(table, table));
        for (boolean more = true; more; ) {
            List<List<@Nullable Object>> rows = select(child, read, key, move.from(), most);
            more = most > 0 && rows.size() == most;
            if (childrenFirst) {
                goOn(onward, read, rows, null);
            }
            for (List<@Nullable Object> values : more ? rows : List.of(move.from())) {
                change(child, key, to, more ? read : key, values);
            }
            if (!childrenFirst) {
                goOn(onward, read, rows, to);
            }
        }
    }

    /** Each row's first values are those of the foreign key, which {@code to} replaces. */
    private void goOn(
            List<Reference> onward,
            List<Written> read,
            List<List<@Nullable Object>> rows,
            @Nullable List<@Nullable Object> to)
            throws SQLException {
        List<Integer> indexes = read.stream().map(Written::index).toList();
        for (Reference next : onward) {
            for (List<@Nullable Object> row : rows) {
                List<@Nullable Object> old = new ArrayList<>();
                List<@Nullable Object> changed = new ArrayList<>();
                for (int column : next.parentColumns()) {
                    int place = indexes.indexOf(column);
                    old.add(row.get(place));
                    changed.add(to != null && place < to.size() ? to.get(place) : row.get(place));
                }
                if (to == null || !Arrays.deepEquals(old.toArray(), changed.toArray())) {
                    follow(next, new Move(old, to == null ? null : changed));
                }
            }
        }
    }

    private List<List<@Nullable Object>> select(
            Copy child, List<Written> read, List<Written> key, List<@Nullable Object> values, int most)
            throws SQLException {
        List<@Nullable Object> parameters = new ArrayList<>();
        String query = "SELECT " + read.stream().map(Written::name).collect(joining(", ")) + " FROM " + child.name()
                + " WHERE " + equalities(key, values, " IS NULL", " AND ", parameters);
        return Sql.first(
                connection,
                most,
                query,
                row -> {
                    List<@Nullable Object> cells = new ArrayList<>();
                    for (int column = 1; column <= read.size(); column++) {
                        cells.add(row.getObject(column));
                    }
                    return cells;
                },
                parameters.toArray());
    }

    /** Sets the key to new values, or with none deletes, in the rows that have these values. */
    private void change(
            Copy child,
            List<Written> key,
            @Nullable List<@Nullable Object> to,
            List<Written> by,
            List<@Nullable Object> values)
            throws SQLException {
        List<@Nullable Object> parameters = new ArrayList<>();
        String action = to == null
                ? "DELETE FROM " + child.name()
                : "UPDATE " + child.name() + " SET " + equalities(key, to, " = NULL", ", ", parameters)
                        + child.keeping(key);
        Sql.update(
                connection,
                action + " WHERE " + equalities(by, values, " IS NULL", " AND ", parameters),
                parameters.toArray());
    }

    private static String equalities(
            List<Written> columns,
            List<@Nullable Object> values,
            String ifNull,
            String between,
            List<@Nullable Object> parameters) {
        StringJoiner all = new StringJoiner(between);
        for (int place = 0; place < columns.size(); place++) {
            Written column = columns.get(place);
            all.add(column.name()
                    + (values.get(place) == null
                            ? ifNull
                            : " = " + column.column().parameter()));
            if (values.get(place) != null) {
                parameters.add(values.get(place));
            }
        }
        return all.toString();
    }

    private Copy copy(Reference reference) {
        return requireNonNull(copies.get(reference.child()));
    }
}
