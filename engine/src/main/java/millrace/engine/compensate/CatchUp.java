package millrace.engine.compensate;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import millrace.api.data.Position;
import millrace.api.data.Table;
import millrace.api.target.Counts;
import millrace.api.target.Tally;

/** Tells the compensation that a load or a pause explains from that which lasts. */
public final class CatchUp {
    private final Map<Table, Position> until;

    /** The ends that lie ahead. Only the thread that builds units uses this. */
    private final Set<Position> ends;

    /** For each table that is catching up, the position at which that ends. */
    public CatchUp(Map<Table, Position> until) {
        this.until = until;
        this.ends = new HashSet<>(until.values());
    }

    /** Whether some table's catch-up ends between two commits, which then must not share a unit. Call in order. */
    public boolean endsBetween(Position earlier, Position later) {
        if (ends.isEmpty()) {
            return false;
        }
        ends.removeIf(end -> !end.covers(earlier));
        return ends.stream().anyMatch(end -> !end.covers(later));
    }

    /** Joins the changes and the compensations of units that end at this position. */
    public Map<Table, Counts> count(Map<Table, Tally> changes, Map<Table, Tally> compensations, Position reached) {
        Map<Table, Counts> counts = new HashMap<>();
        changes.forEach((table, tally) -> {
            Tally made = table.hasNetChanges() ? Tally.NONE : compensations.getOrDefault(table, Tally.NONE);
            Position end = until.get(table);
            counts.put(
                    table,
                    end != null && end.covers(reached)
                            ? new Counts(tally, made, Tally.NONE)
                            : new Counts(tally, Tally.NONE, made));
        });
        return counts;
    }
}
