package millrace.sql.match;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.function.Function;
import millrace.api.target.Destination;

/**
 * A source table's copy that exists, as statements need to know it.
 *
 * @param name as SQL names it
 * @param columns those that are written, in the source's order. Those that the target generates are not.
 * @param others its own columns, which the source lacks
 * @param keyIsUnique whether a unique index finds a row by its key
 * @param keyIsIndexed whether any index does
 * @param keyIsPrimary whether its primary key keeps NULL out of the key's columns
 */
public record Copy(
        Destination destination,
        HeldTable held,
        String name,
        List<Written> columns,
        List<HeldColumn> others,
        boolean keyIsUnique,
        boolean keyIsIndexed,
        boolean keyIsPrimary) {
    public boolean isMultiset() {
        return destination.key().isEmpty();
    }

    /** The columns that find a row: the key, or all of a multiset's that the source has. */
    public List<Written> identity() {
        return columns.stream().filter(column -> identifies(column.index())).toList();
    }

    /** Whether the column at this place of the source's table is one of those. */
    public boolean identifies(int index) {
        return isMultiset()
                ? index < destination.table().dataWidth()
                : destination.key().contains(index);
    }

    /** The written columns at these places of the source's table, in this order. */
    public List<Written> at(List<Integer> indexes) {
        return indexes.stream()
                .flatMap(index -> columns.stream().filter(column -> column.index() == index))
                .toList();
    }

    /** The column as the target has it, before it was made to suit the source's type. */
    public HeldColumn asHeld(Written column) {
        return held.columns().stream()
                .filter(each -> each.name().equals(column.column().name()))
                .findFirst()
                .orElseThrow();
    }

    /** A query for all of its rows, with an expression for each written column. */
    public String selectAll(Function<Written, String> expression) {
        return columns.stream().map(expression).collect(joining(", ", "SELECT ", " FROM " + name));
    }

    /** More assignments for an UPDATE that sets these columns, which keep the target from stamping any other. */
    public String keeping(List<Written> set) {
        return columns.stream()
                .filter(column -> column.column().quirks().contains(HeldColumn.Quirk.STAMPED) && !set.contains(column))
                .map(column -> ", " + column.name() + " = " + column.name())
                .collect(joining());
    }

    /** A multiset's columns may be, and so may a key that a user has named, here or for the topic that is the source. */
    public boolean identityMayBeNull() {
        return isMultiset() || !destination.mapping().key().isEmpty() || !keyIsPrimary;
    }
}
