package millrace.engine.plan;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import millrace.api.data.Event;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.target.Step;
import millrace.api.target.Step.Action;
import millrace.api.target.Step.Batch;
import millrace.api.target.Tally;
import org.jspecify.annotations.Nullable;

/**
 * A unit's plan in two parts: what can be written before the unit ahead of it has committed, and what has to wait for that.
 *
 * <p>A row goes early only if the two units cannot meet in it. Where the key alone decides that, the earlier unit's keys are
 * kept as bits by their hash, so a collision only makes a row wait. Any other table goes early if the earlier unit leaves it
 * alone, or if both only insert. All changes to one row fall on one side, and so keep their order.
 */
public record Overlap(List<Batch> early, List<Step> late) {
    private static final int BITS_PER_CHANGE = 16;

    /** Both units hold only changes to rows, and only in tables that are {@link TableRules#standsAlone}. */
    public static Overlap of(
            Map<Table, TableRules> rules, List<Event> earlier, Map<Table, Tally> earlierChanges, List<Step> plan) {
        Keys keys = new Keys(rules, earlier);
        List<Batch> batches = plan.stream().map(Batch.class::cast).toList();
        Set<Table> rewritten = new HashSet<>();
        Set<Table> rekeyed = new HashSet<>();
        for (Batch batch : batches) {
            if (batch.action() != Action.INSERT) {
                rewritten.add(batch.table());
            }
            if (batch.action() == Action.MOVE) {
                rekeyed.add(batch.table());
            }
        }
        Overlap overlap = new Overlap(new ArrayList<>(), new ArrayList<>());
        for (Batch batch : batches) {
            TableRules table = requireNonNull(rules.get(batch.table()));
            Tally ahead = earlierChanges.get(batch.table());
            if (ahead == null
                    || (ahead.hasOnlyInserts() && !rewritten.contains(batch.table()) && !table.keyMayRepeat)) {
                overlap.early.add(batch);
            } else if (table.meetsOnlyByKey() && !table.keyMayRepeat && !rekeyed.contains(batch.table())) {
                overlap.divide(batch, change -> keys.mayHold(table, change.identity()));
            } else {
                overlap.late.add(batch);
            }
        }
        return overlap;
    }

    private void divide(Batch batch, Predicate<RowChange> waits) {
        List<RowChange> first = new ArrayList<>();
        List<RowChange> then = new ArrayList<>();
        for (RowChange change : KeyOrder.unsorted(batch.changes())) {
            (waits.test(change) ? then : first).add(change);
        }
        if (!first.isEmpty()) {
            early.add(batch.with(KeyOrder.like(batch.changes(), first)));
        }
        if (!then.isEmpty()) {
            late.add(batch.with(KeyOrder.like(batch.changes(), then)));
        }
    }

    /** The keys that a unit touches, gathered when they are first asked for. */
    private static final class Keys {
        private final Map<Table, TableRules> rules;
        private final List<Event> events;
        private final int size;
        private @Nullable BitSet bits;

        Keys(Map<Table, TableRules> rules, List<Event> events) {
            this.rules = rules;
            this.events = events;
            this.size = Integer.highestOneBit(events.size() * BITS_PER_CHANGE + 1) * 2;
        }

        boolean mayHold(TableRules table, Row row) {
            if (bits == null) {
                bits = new BitSet(size);
                for (Event event : events) {
                    add((RowChange) event, bits);
                }
            }
            return bits.get(bit(table, row));
        }

        private void add(RowChange change, BitSet into) {
            TableRules table = requireNonNull(rules.get(change.table()));
            if (table.meetsOnlyByKey()) {
                into.set(bit(table, change.identity()));
                if (table.actionFor(change) == Action.MOVE) {
                    into.set(bit(table, change.newRow()));
                }
            }
        }

        private int bit(TableRules table, Row row) {
            return (row.hash(table.identity) + table.hashCode()) & (size - 1);
        }
    }
}
