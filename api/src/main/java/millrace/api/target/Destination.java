package millrace.api.target;

import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import millrace.api.data.Operation;
import millrace.api.data.Table;
import millrace.api.data.TableName;

/**
 * The target's table for a source table, and the facts about it that decide how changes may be reordered. Columns are
 * indexes into the source table's, in ascending order.
 *
 * @param incarnation tells the table from an earlier one of the same name. Empty if there is no table.
 * @param key the columns that find a row. Empty if the table is a multiset.
 * @param uniqueColumns the columns of its other unique and exclusion constraints
 * @param parents the target's tables that its foreign keys point to, if the target will enforce those
 */
public record Destination(
        Mapping mapping,
        TableName name,
        String incarnation,
        List<Integer> key,
        List<Integer> uniqueColumns,
        Set<TableName> parents,
        Set<Trait> traits) {

    /** What may hold of the target's table. */
    public enum Trait {
        /** The target will enforce a foreign key from or to it. */
        LINKED,
        /** The target itself deletes its rows with their parents, before the log says so. */
        DELETED_BY_CASCADE,
        /** Deleting a row and inserting it again leaves no trace: no trigger sees it, and no column holds what the source does not. */
        REPLACEABLE,
        /** Keys that it takes for equal have equal bytes. */
        EXACT_KEY,
        /** The target finds it by its name in any case. */
        CASELESS_NAME
    }

    public boolean linked() {
        return traits.contains(Trait.LINKED);
    }

    public Table table() {
        return mapping.table();
    }

    public boolean exists() {
        return !incarnation.isEmpty();
    }

    /** The columns that tell a row from others: the key, or in a multiset all. */
    public List<Integer> identifyingColumns() {
        return key.isEmpty()
                ? IntStream.range(0, table().columns().size()).boxed().toList()
                : key;
    }

    public boolean compensates(Operation operation) {
        return mapping.compensate().contains(operation);
    }

    /** Whether the source's own key is all that it takes to find a row. */
    public boolean isFoundBySourceKey() {
        return !key.isEmpty() && table().key().containsAll(key);
    }

    /** Whether the source itself keeps the key unique. If not, the key is only someone's word. */
    public boolean keyIsEnforcedAtSource() {
        return table().isUniqueIn(key);
    }
}
