package millrace.engine.plan;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.target.Destination;
import millrace.api.target.Step.Action;

/** A destination's facts, in the form that the planners' loops want. */
public final class TableRules {
    final Table table;

    /** The columns that tell rows apart: the key, or all of a multiset's. */
    final int[] identity;

    final int[] uniqueColumns;
    final boolean keyed;
    final boolean linked;
    final boolean replaceable;

    private TableRules(Destination destination) {
        table = destination.table();
        keyed = !destination.key().isEmpty();
        identity = keyed
                ? toArray(destination.key())
                : IntStream.range(0, table.columns().size()).toArray();
        uniqueColumns = toArray(destination.uniqueColumns());
        linked = destination.linked();
        replaceable = destination.replaceable();
    }

    public static Map<Table, TableRules> of(List<Destination> destinations) {
        return destinations.stream().collect(Collectors.toMap(Destination::table, TableRules::new));
    }

    Action actionFor(RowChange change) {
        return switch (change.operation()) {
            case INSERT -> Action.INSERT;
            case DELETE -> Action.DELETE;
            case UPDATE -> {
                Row before = change.before();
                yield keyed && before != null && !before.sameIn(identity, change.newRow())
                        ? Action.MOVE
                        : Action.UPDATE;
            }
        };
    }

    private static int[] toArray(List<Integer> columns) {
        return columns.stream().mapToInt(Integer::intValue).toArray();
    }
}
