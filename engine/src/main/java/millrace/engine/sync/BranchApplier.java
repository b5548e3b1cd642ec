package millrace.engine.sync;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import millrace.api.data.Commit;
import millrace.api.data.Operation;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.data.Transaction;
import millrace.api.target.Applier;
import millrace.api.target.Ledger;
import millrace.api.target.Step;
import millrace.api.target.Tally;
import org.jspecify.annotations.Nullable;

/**
 * Writes the hub's changes to the branch, where they always stand. Each transaction begins with the mark and ends with its position. A
 * row of the branch's own that has a unique value of one of them is evicted, and the hub is asked to send it again.
 */
final class BranchApplier extends Applier.Filter {
    private final Consumer<TableName> evictions;
    private final Function<Table, @Nullable Pair> pairs;
    private final Respellings respellings;
    private boolean marked;

    /** {@code evictions} hears of each step that evicts rows. */
    BranchApplier(
            Applier applier,
            Function<Table, @Nullable Pair> pairs,
            Consumer<TableName> evictions,
            Respellings respellings) {
        super(applier);
        this.respellings = respellings;
        this.pairs = pairs;
        this.evictions = evictions;
    }

    /** A disagreement is a conflict, which the hub counts, and no compensation. */
    @Override
    public Map<Table, Tally> apply(List<Step> steps) {
        mark();
        applier.apply(steps);
        return Map.of();
    }

    @Override
    public Map<Table, Tally> applyOrExplain(List<Step> steps) {
        mark();
        List<Note.Named> evicted = new ArrayList<>();
        new Halving(applier, refused -> evict(refused, evicted)).apply(steps);
        if (!evicted.isEmpty()) {
            applier.desk().mark(Note.print(new Note.Resend(evicted)));
            evictions.accept(evicted.get(0).table());
        }
        return Map.of();
    }

    private void mark() {
        if (!marked) {
            applier.desk().mark("");
            marked = true;
        }
    }

    private Halving.Verdict evict(RowChange refused, List<Note.Named> evicted) {
        Pair pair = pairs.apply(refused.table());
        if (pair == null) {
            return Halving.Verdict.EXPLAIN;
        }
        Set<RowKey> passed = new HashSet<>(
                List.of(pair.keyOf(pair.hub, refused.identity()), pair.keyOf(pair.hub, refused.newRow())));
        List<RowChange> deletes = new ArrayList<>();
        for (Row holder : applier.desk().holders(pair.hub, refused.newRow())) {
            if (passed.add(pair.keyOf(pair.hub, holder))) {
                deletes.add(new RowChange(pair.hub, Operation.DELETE, holder, null, Transaction.NONE));
                evicted.add(pair.name(pair.hub, holder));
            }
        }
        Map<Table, Tally> missing = deletes.isEmpty()
                ? Map.of()
                : applier.applyOrExplain(List.of(new Step.Batch(pair.hub, Step.Action.DELETE, deletes, false)));
        return missing.getOrDefault(pair.hub, Tally.NONE).total() < deletes.size()
                ? Halving.Verdict.TRY_AGAIN
                : Halving.Verdict.EXPLAIN;
    }

    @Override
    public void commit(Commit reached, Ledger ledger, boolean durable) {
        respellings.apply(this);
        applier.desk().see(reached.position().toString());
        marked = false;
        applier.commit(reached, ledger, durable);
    }

    @Override
    public void rollBack() {
        marked = false;
        applier.rollBack();
    }

    @Override
    public void close() {
        try (respellings) {
            applier.close();
        }
    }
}
