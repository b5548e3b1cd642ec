package millrace.engine.plan;

import java.util.ArrayList;
import java.util.List;
import millrace.api.data.Operation;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.target.Step;
import millrace.api.target.Step.Action;
import millrace.api.target.Step.Batch;
import org.jspecify.annotations.Nullable;

/**
 * Condenses the changes to a table with a key into one fate for each row, and emits deletes, then updates, then inserts.
 *
 * <p>Keys are compared by their bytes. Two spellings that the database takes for one key cannot be live together, so the
 * one that went is deleted before the one that came is inserted, and no collation needs to be known here.
 *
 * <p>Another unique constraint is kept like this. Deleting early and inserting late never breaks one. Updates stay in the
 * order in which their rows were first touched, which is safe as long as each row takes its unique values just once.
 * A row that takes them twice is deleted and inserted instead, or, where that would show, ends the round.
 */
final class KeyedRound implements Round {
    private enum Fate {
        INSERT,
        UPDATE,
        /** Deleted with the deletes, and inserted again with the inserts. */
        REPLACE,
        MOVE,
        DELETE,
        PURGE
    }

    private static final int LARGE_ROW_BYTES = 64 << 10;

    private final TableRules rules;
    private final List<RowChange> changes = new ArrayList<>();
    private final List<Fate> fates = new ArrayList<>();
    private final RowIndex index;
    private int indexed;

    KeyedRound(TableRules rules) {
        this.rules = rules;
        this.index = new RowIndex(rules.identity, this::hasKey);
    }

    @Override
    public boolean absorb(RowChange change) {
        Action action = rules.actionFor(change);
        if (action == Action.INSERT && indexed == 0 && !rules.keyMayRepeat && !skipsUniqueValues()) {
            // With nothing but inserts so far, no key can repeat, and the index can wait.
            append(change, Fate.INSERT);
            return true;
        }
        for (; indexed < changes.size(); indexed++) {
            index.add(changes.get(indexed).identity(), indexed);
        }
        return action == Action.MOVE ? move(change) : merge(change, action);
    }

    private boolean merge(RowChange change, Action action) {
        int entry = findUnmoved(change.identity());
        if (entry == RowIndex.NONE && action != Action.DELETE && skipsUniqueValues() && canReplace(change.newRow())) {
            appendIndexed(change, Fate.REPLACE);
            return true;
        }
        if (entry == RowIndex.NONE) {
            appendIndexed(
                    change,
                    action == Action.INSERT ? Fate.INSERT : action == Action.UPDATE ? Fate.UPDATE : Fate.DELETE);
            return true;
        }
        RowChange earlier = changes.get(entry);
        Fate fate = fates.get(entry);
        if (fate == Fate.MOVE || (rules.keyMayRepeat && !follows(change, earlier))) {
            return false;
        }
        if (action == Action.DELETE) {
            boolean fleeting = fate == Fate.INSERT || fate == Fate.PURGE;
            set(entry, fleeting ? purging(change) : change, fleeting ? Fate.PURGE : Fate.DELETE);
            return true;
        }
        Row older = earlier.after();
        if (older == null && action == Action.UPDATE && rules.table.lacksValue(change.newRow())) {
            // It comes back into a filter, and must not keep what the copy's row had before it left.
            return false;
        }
        if (older != null && older.size() > LARGE_ROW_BYTES && change.hasAbsentCell()) {
            // Merging would copy the large value again for each update. In the next round they merge without it.
            return false;
        }
        Row row = older == null || change.isKnownWhole()
                ? change.newRow()
                : change.newRow().filledFrom(older);
        Fate next = fate == Fate.PURGE ? Fate.INSERT : fate == Fate.DELETE ? Fate.UPDATE : fate;
        if (next == Fate.UPDATE && retakesUniqueValues(older, row)) {
            if (!canReplace(row)) {
                return false;
            }
            next = Fate.REPLACE;
        }
        Operation first = next == Fate.INSERT ? Operation.INSERT : earlier.operation();
        set(entry, new RowChange(rules.table, first, null, row, change.transaction(), change.isKnownWhole()), next);
        return true;
    }

    /** Where keys may repeat, a row that it displaces is counted as the insert's would have been. */
    private RowChange purging(RowChange delete) {
        return rules.keyMayRepeat
                ? new RowChange(rules.table, Operation.INSERT, delete.before(), null, delete.transaction())
                : delete;
    }

    /** If not, two rows share the key, and the target has to meet each change for that to be counted or to stop the run. */
    private boolean follows(RowChange change, RowChange earlier) {
        Row left = earlier.after();
        if (left == null || change.operation() == Operation.INSERT) {
            return left == null && change.operation() == Operation.INSERT;
        }
        return change.identity().sameIn(rules.sourceIdentity, left);
    }

    private boolean retakesUniqueValues(@Nullable Row older, Row row) {
        return rules.uniqueColumns.length > 0 && (older == null || !older.sameIn(rules.uniqueColumns, row));
    }

    /** Net changes leave out the steps by which two rows may have swapped them. */
    private boolean skipsUniqueValues() {
        return rules.uniqueColumns.length > 0 && rules.table.hasNetChanges();
    }

    private boolean canReplace(Row row) {
        return rules.replaceable && !row.hasAbsentCell();
    }

    private boolean move(RowChange change) {
        int from = findUnmoved(change.identity());
        int to = findUnmoved(change.newRow());
        if (from == RowIndex.NONE && to == RowIndex.NONE) {
            index.add(change.newRow(), changes.size());
            appendIndexed(change, Fate.MOVE);
            return true;
        }
        return !isMove(from)
                && !isMove(to)
                && canSplit(change)
                && merge(leaving(change), Action.DELETE)
                && merge(arriving(change), Action.INSERT);
    }

    /** Finds a key's entry. Nothing merges with a move, so one is first turned into a delete and an insert if it may be. */
    private int findUnmoved(Row key) {
        int entry = index.find(key);
        if (!isMove(entry) || !canSplit(changes.get(entry))) {
            return entry;
        }
        RowChange move = changes.get(entry);
        set(entry, leaving(move), Fate.DELETE);
        appendIndexed(arriving(move), Fate.INSERT);
        return index.find(key);
    }

    private boolean canSplit(RowChange move) {
        return !rules.keyMayRepeat && canReplace(move.newRow());
    }

    /** Keeps the operation, so that a missing row still counts as a compensated update. */
    private RowChange leaving(RowChange move) {
        return new RowChange(rules.table, Operation.UPDATE, move.before(), null, move.transaction());
    }

    private RowChange arriving(RowChange move) {
        return new RowChange(rules.table, Operation.INSERT, null, move.after(), move.transaction());
    }

    private boolean isMove(int entry) {
        return entry != RowIndex.NONE && fates.get(entry) == Fate.MOVE;
    }

    private boolean hasKey(int entry, Row row) {
        RowChange change = changes.get(entry);
        return change.identity().sameIn(rules.identity, row)
                || (isMove(entry) && change.newRow().sameIn(rules.identity, row));
    }

    private void append(RowChange change, Fate fate) {
        changes.add(change);
        fates.add(fate);
    }

    private void appendIndexed(RowChange change, Fate fate) {
        index.add(change.identity(), indexed++);
        append(change, fate);
    }

    private void set(int entry, RowChange change, Fate fate) {
        changes.set(entry, change);
        fates.set(entry, fate);
    }

    @Override
    public void emit(List<Step> steps) {
        List<RowChange> deletes = new ArrayList<>();
        List<RowChange> purges = new ArrayList<>();
        List<RowChange> updates = new ArrayList<>();
        List<RowChange> inserts = new ArrayList<>();
        List<RowChange> moves = new ArrayList<>();
        boolean ordered = rules.uniqueColumns.length > 0;
        // An update is a move to the same key, so one batch can keep the two in order.
        List<RowChange> inPlace = ordered && fates.contains(Fate.MOVE) ? moves : updates;
        for (int entry = 0; entry < changes.size(); entry++) {
            RowChange change = changes.get(entry);
            switch (fates.get(entry)) {
                case INSERT -> inserts.add(change);
                case UPDATE -> inPlace.add(change);
                case MOVE -> moves.add(change);
                case DELETE -> deletes.add(change);
                case PURGE -> purges.add(change);
                case REPLACE -> {
                    deletes.add(change);
                    inserts.add(
                            new RowChange(rules.table, Operation.INSERT, null, change.after(), change.transaction()));
                }
            }
        }
        emit(steps, Action.DELETE, KeyOrder.sorted(deletes, rules.identity[0]), false);
        emit(steps, rules.keyMayRepeat ? Action.DISPLACE : Action.PURGE, purges, false);
        emit(steps, Action.MOVE, moves, true);
        emit(steps, Action.UPDATE, ordered ? updates : KeyOrder.sorted(updates, rules.identity[0]), ordered);
        emit(steps, Action.INSERT, inserts, false);
    }

    private void emit(List<Step> steps, Action action, List<RowChange> batch, boolean ordered) {
        if (!batch.isEmpty()) {
            steps.add(new Batch(rules.table, action, batch, ordered));
        }
    }
}
