package millrace.engine.plan;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Operation;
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

    /** The same by the source's own key. */
    final int[] sourceIdentity;

    final int[] uniqueColumns;
    final boolean keyed;

    /** Whether two rows at the source could have one key, which the log would then show. */
    final boolean keyMayRepeat;

    final boolean linked;
    final boolean replaceable;
    private final boolean exactKey;

    private final boolean needsBeforeImages;
    private final boolean copies;
    private final boolean deletedByCascade;

    private TableRules(Destination destination) {
        table = destination.table();
        copies = table.kind().isCopy();
        keyed = !destination.key().isEmpty() && !table.kind().appends();
        identity = orAllColumns(destination.key());
        sourceIdentity = orAllColumns(table.key());
        uniqueColumns = toArray(destination.uniqueColumns());
        linked = destination.linked();
        deletedByCascade = destination.traits().contains(Destination.Trait.DELETED_BY_CASCADE);
        exactKey = destination.traits().contains(Destination.Trait.EXACT_KEY);
        replaceable = destination.traits().contains(Destination.Trait.REPLACEABLE);
        keyMayRepeat = keyed && !destination.keyIsEnforcedAtSource();
        needsBeforeImages = !table.key().containsAll(destination.key());
    }

    public static Map<Table, TableRules> of(List<Destination> destinations) {
        return destinations.stream().collect(Collectors.toMap(Destination::table, TableRules::new));
    }

    /** Whether no strategy may condense or reorder its changes. */
    public boolean keepsSourceOrder() {
        return linked;
    }

    /** Whether no trigger or foreign key at the target ties its rows to any others. */
    public boolean standsAlone() {
        return copies && replaceable && !linked;
    }

    /** Whether changes to rows whose keys differ in their bytes may go in any order. */
    boolean meetsOnlyByKey() {
        return keyed && exactKey && uniqueColumns.length == 0;
    }

    Action actionFor(RowChange change) {
        if (!copies) {
            // The change has the row to write, and its operation is only counted.
            return keyed && change.operation() != Operation.INSERT ? Action.UPDATE : Action.INSERT;
        }
        return switch (change.operation()) {
            case INSERT -> Action.INSERT;
            case DELETE -> deletedByCascade ? Action.PURGE : Action.DELETE;
            case UPDATE -> {
                Row before = change.before();
                if (before == null && needsBeforeImages) {
                    throw loggedWithoutOldRow();
                }
                yield keyed && before != null && !before.sameIn(identity, change.newRow())
                        ? Action.MOVE
                        : Action.UPDATE;
            }
        };
    }

    Round condensingRound() {
        return keyed ? new KeyedRound(this) : new MultisetRound(this);
    }

    private ReplicationException loggedWithoutOldRow() {
        return ReplicationException.stop(new Problem(
                table.name(),
                "an update was logged without its old row, so the row cannot be found by the key that is in use",
                "run once with `key: [" + String.join(", ", table.namesOf(table.key()))
                        + "]` for this table, which is the source's own key"));
    }

    private int[] orAllColumns(List<Integer> key) {
        return key.isEmpty() ? IntStream.range(0, table.dataWidth()).toArray() : toArray(key);
    }

    private static int[] toArray(List<Integer> columns) {
        return columns.stream().mapToInt(Integer::intValue).toArray();
    }
}
