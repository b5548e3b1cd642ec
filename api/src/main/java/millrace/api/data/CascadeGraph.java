package millrace.api.data;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Where the {@link Reference}s of some tables lead. */
public final class CascadeGraph {
    private final Map<TableName, List<Reference>> byParent = new HashMap<>();

    public CascadeGraph(Collection<Table> tables) {
        tables.stream()
                .flatMap(table -> table.references().stream())
                .forEach(reference -> byParent.computeIfAbsent(reference.parent(), unused -> new ArrayList<>())
                        .add(reference));
    }

    public List<Reference> from(TableName parent) {
        return byParent.getOrDefault(parent, List.of());
    }

    /** The tables that cascades from this one can reach, nearest first. In a circle it is among them. */
    public Set<TableName> descendants(TableName ancestor) {
        Set<TableName> found = new LinkedHashSet<>();
        for (Deque<TableName> left = new ArrayDeque<>(List.of(ancestor)); !left.isEmpty(); ) {
            for (Reference reference : from(left.remove())) {
                if (found.add(reference.child())) {
                    left.add(reference.child());
                }
            }
        }
        return found;
    }

    public boolean leads(TableName from, TableName to) {
        return descendants(from).contains(to);
    }
}
