package millrace.postgres.capture;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import millrace.api.data.Table;
import millrace.postgres.catalog.Attribute;
import millrace.postgres.catalog.Layout;
import millrace.postgres.catalog.Relation;
import millrace.postgres.schema.Evolver;
import millrace.postgres.schema.Lineage;
import millrace.postgres.values.PostgresType;
import org.jspecify.annotations.Nullable;

/**
 * Works out which of a table's columns each logged one is. The log gives names and types, and names can change hands. It lists
 * columns in order of number, though, and numbers are never used again. So a logged list is a leaf's columns in their order, less
 * those dropped by then and the last few that came later. It is trusted only if there is one way to read it so.
 */
final class Alignment {
    private final List<RelationMap.LoggedColumn> logged;
    private final List<Slot> slots = new ArrayList<>();
    private final Map<Long, Integer> lengths = new HashMap<>();

    /** The dropped columns whose values would be missed, with their last names. */
    private final Map<Attribute, String> missed = new HashMap<>();

    /**
     * A column that the log may list.
     *
     * @param index its place in the table, or -1 if it has been dropped
     * @param later whether older rows may lack it
     * @param untouched whether it has had its name and type throughout
     */
    record Slot(Attribute column, int index, boolean later, boolean untouched) {}

    /** With no lineage, the log has to list the present columns. If {@code lossless}, it must list none that the copy had and the table lacks. */
    Alignment(
            Table table,
            Layout layout,
            Relation leaf,
            @Nullable Lineage lineage,
            boolean lossless,
            List<RelationMap.LoggedColumn> logged) {
        this.logged = logged;
        List<Attribute> columns = layout.columns();
        Map<String, Integer> indexes = new HashMap<>();
        columns.forEach(column -> indexes.put(column.name(), indexes.size()));
        boolean congruent = layout.isCongruent(leaf);
        for (Attribute slot : layout.slotsOf(leaf)) {
            Integer index = indexes.get(slot.name());
            if (index == null && lineage != null && congruent && lineage.mayHave(slot)) {
                slots.add(new Slot(slot, -1, false, false));
                String name = lineage.lastNameOf(slot);
                if (lossless && name != null) {
                    missed.put(slot, name);
                }
            } else if (index != null
                    && ((PostgresType) table.columns().get(index).type()).logged()) {
                Attribute column = columns.get(index);
                slots.add(new Slot(
                        column,
                        index,
                        lineage != null && lineage.isLater(column),
                        lineage == null || lineage.isUntouched(column)));
                lengths.put(column.type(), column.length());
            }
        }
    }

    /** Each present column's place in a logged tuple, or -1 if it came later. Empty unless there is exactly one way. */
    Optional<Map<Slot, Integer>> places() {
        // Bit j of a slot says that the slots from there on can be the logged columns from j on.
        BitSet[] completes = new BitSet[slots.size() + 1];
        completes[slots.size()] = new BitSet();
        completes[slots.size()].set(logged.size());
        for (int at = slots.size() - 1; at >= 0; at--) {
            Slot slot = slots.get(at);
            BitSet from = new BitSet();
            completes[at + 1].stream().forEach(next -> {
                from.set(next, from.get(next) || mayLack(slot, next));
                if (next > 0 && accepts(slot, logged.get(next - 1))) {
                    from.set(next - 1);
                }
            });
            completes[at] = from;
        }
        return completes[0].get(0) ? walk(completes) : Optional.empty();
    }

    private Optional<Map<Slot, Integer>> walk(BitSet[] completes) {
        Map<Slot, Integer> places = new LinkedHashMap<>();
        Set<Integer> reached = Set.of(0);
        for (int at = 0; at < slots.size(); at++) {
            Slot slot = slots.get(at);
            Set<Integer> next = new HashSet<>();
            Set<Integer> possible = new HashSet<>();
            for (int place : reached) {
                if (mayLack(slot, place) && completes[at + 1].get(place)) {
                    next.add(place);
                    possible.add(-1);
                }
                if (place < logged.size() && accepts(slot, logged.get(place)) && completes[at + 1].get(place + 1)) {
                    next.add(place + 1);
                    possible.add(place);
                }
            }
            if (slot.index() >= 0
                    ? possible.size() != 1
                    : missed.containsKey(slot.column()) && !possible.equals(Set.of(-1))) {
                return Optional.empty();
            }
            if (slot.index() >= 0) {
                places.put(slot, possible.iterator().next());
            }
            reached = next;
        }
        return Optional.of(places);
    }

    private boolean mayLack(Slot slot, int place) {
        return slot.index() < 0 || (slot.later() && place == logged.size());
    }

    private boolean accepts(Slot slot, RelationMap.LoggedColumn given) {
        Attribute column = slot.column();
        if (slot.index() < 0) {
            // The rows of its own time have been read in their own shape, so a name that a column has now means that
            // one.
            boolean isAnother = missed.containsKey(column)
                    && slots.stream()
                            .anyMatch(other -> other.index() >= 0
                                    && other.column().name().equals(given.name())
                                    && (other.column().type() == given.type()
                                            && !given.name().equals(missed.get(column))));
            return !isAnother && lengths.getOrDefault(given.type(), column.length()) == column.length();
        }
        return slot.untouched()
                ? given.name().equals(column.name())
                        && given.type() == column.type()
                        && given.modifier() == column.modifier()
                : Evolver.keepsCells(given.type(), column.type());
    }
}
