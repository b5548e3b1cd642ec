package millrace.engine.plan;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import millrace.api.data.Operation;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.target.Step;
import millrace.api.target.Step.Action;
import millrace.api.target.Step.Batch;
import org.jspecify.annotations.Nullable;

/**
 * Regroups the changes to a table with no key. Equal rows are interchangeable, so order matters only when a change looks
 * for a row that the round itself wrote. That ends the round, so that the target sees every change. Only where nothing
 * at the target could tell the difference are the two joined, which spares a hot row one table scan for each change.
 */
final class MultisetRound implements Round {
    private final TableRules rules;

    /** Null where an insert and its delete cancelled out. */
    private final List<@Nullable RowChange> changes = new ArrayList<>();

    /** For each row image, the entries that write it. Filled lazily, so that a table that only grows pays nothing. */
    private final Map<ByteBuffer, Deque<Integer>> writers = new HashMap<>();

    private int indexed;

    MultisetRound(TableRules rules) {
        this.rules = rules;
    }

    @Override
    public boolean absorb(RowChange change) {
        Row before = change.before();
        Deque<Integer> entries = before == null ? null : writersOf(before);
        if (entries == null || entries.isEmpty()) {
            changes.add(change);
            return true;
        }
        if (!rules.replaceable) {
            return false;
        }
        int entry = entries.pop();
        Row original = requireNonNull(changes.get(entry)).before();
        Operation operation = original == null ? Operation.INSERT : change.operation();
        boolean cancelled = original == null && change.after() == null;
        changes.set(
                entry,
                cancelled
                        ? null
                        : new RowChange(rules.table, operation, original, change.after(), change.transaction()));
        index(entry);
        return true;
    }

    private @Nullable Deque<Integer> writersOf(Row row) {
        for (; indexed < changes.size(); indexed++) {
            index(indexed);
        }
        return writers.get(image(row));
    }

    private void index(int entry) {
        RowChange change = changes.get(entry);
        if (change != null && change.after() != null) {
            writers.computeIfAbsent(image(change.newRow()), unused -> new ArrayDeque<>(1))
                    .push(entry);
        }
    }

    private ByteBuffer image(Row row) {
        Row data = rules.table.dataOf(row);
        return ByteBuffer.wrap(data.bytes(), data.start(), data.size());
    }

    @Override
    public void emit(List<Step> steps) {
        for (Action action : List.of(Action.DELETE, Action.UPDATE, Action.INSERT)) {
            List<RowChange> batch = new ArrayList<>();
            for (RowChange change : changes) {
                if (change != null && rules.actionFor(change) == action) {
                    batch.add(change);
                }
            }
            if (!batch.isEmpty()) {
                steps.add(new Batch(rules.table, action, batch, false));
            }
        }
    }
}
