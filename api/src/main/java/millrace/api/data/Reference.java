package millrace.api.data;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A foreign key whose actions the source carries out and does not log. Columns are indexes into each table's, pair by pair.
 */
public record Reference(
        TableName child,
        List<Integer> columns,
        TableName parent,
        List<Integer> parentColumns,
        Action onDelete,
        Action onUpdate) {
    /** What becomes of the child rows. */
    public enum Action {
        NONE,
        CASCADE,
        SET_NULL
    }

    public Action on(Operation operation) {
        return operation == Operation.DELETE ? onDelete : onUpdate;
    }

    /** The tables that cascades from this one can reach, nearest first. In a circle it is among them. */
    public static Set<TableName> descendants(TableName ancestor, Collection<Table> tables) {
        Map<TableName, List<Reference>> byParent = tables.stream()
                .flatMap(table -> table.references().stream())
                .collect(Collectors.groupingBy(Reference::parent));
        Set<TableName> found = new LinkedHashSet<>();
        for (Deque<TableName> left = new ArrayDeque<>(List.of(ancestor)); !left.isEmpty(); ) {
            for (Reference reference : byParent.getOrDefault(left.remove(), List.of())) {
                if (found.add(reference.child())) {
                    left.add(reference.child());
                }
            }
        }
        return found;
    }
}
