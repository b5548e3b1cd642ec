package millrace.engine.load;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import millrace.api.data.TableName;
import millrace.api.target.Destination;

/** Which tables depend on others, by foreign keys that the target enforces or by cascades that it has to work out. */
public final class Ties {
    private final Set<TableName> inCascades = new HashSet<>();

    public Ties(List<Destination> destinations) {
        destinations.forEach(destination -> destination
                .table()
                .references()
                .forEach(reference -> inCascades.addAll(List.of(reference.child(), reference.parent()))));
    }

    /** Whether it cannot be followed apart from other tables. */
    public boolean binds(Destination destination) {
        return destination.linked() || inCascades.contains(destination.table().name());
    }

    /** Divides tables so that no enforced foreign key leads from one group to another. */
    public static Collection<List<Destination>> groups(List<Destination> destinations) {
        Map<TableName, List<Destination>> groups = new LinkedHashMap<>();
        destinations.forEach(destination -> groups.put(destination.name(), new ArrayList<>(List.of(destination))));
        for (Destination destination : destinations) {
            for (TableName parent : destination.parents()) {
                List<Destination> ours = requireNonNull(groups.get(destination.name()));
                List<Destination> theirs = groups.get(parent);
                if (theirs != null && !theirs.get(0).name().equals(ours.get(0).name())) {
                    theirs.addAll(ours);
                    ours.forEach(member -> groups.put(member.name(), theirs));
                }
            }
        }
        return groups.entrySet().stream()
                .filter(group -> group.getValue().get(0).name().equals(group.getKey()))
                .map(Map.Entry::getValue)
                .toList();
    }
}
