package millrace.engine.script;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Commit;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.target.Applier;
import millrace.api.target.Destination;
import millrace.api.target.Ledger;
import millrace.api.target.Step;
import millrace.api.target.Tally;
import millrace.engine.compensate.FetchedRows;
import org.jspecify.annotations.Nullable;

/**
 * An applier that gives the execute events. It takes steps in source order, each once, and does all replays itself, so that no event
 * comes twice. Steps that are refused are halved until the one change is found. The {@link Journal} carries that over to the next applier.
 */
public final class ScriptedApplier extends Applier.Filter {
    private final Scripting scripting;
    private final Journal journal;
    private final KeptSteps kept = new KeptSteps();
    private final boolean keeps;
    private final Map<Table, Execution> executions = new HashMap<>();

    /** One change of a batch, or with none a whole step. */
    private record Item(Step step, Execution.@Nullable Pending change) {}

    private ScriptedApplier(Applier applier, Scripting scripting, Journal journal) {
        super(applier);
        this.scripting = scripting;
        this.journal = journal;
        this.keeps = !applier.hasSavepoints() && scripting.all().overrides(Hook.EXECUTE_ERROR);
    }

    /** With no execute event, that is the applier itself. */
    public static Applier around(
            Applier applier, Scripting scripting, Journal journal, List<Destination> destinations, FetchedRows source) {
        if (!scripting.all().executes()) {
            return applier;
        }
        ScriptedApplier scripted = new ScriptedApplier(applier, scripting, journal);
        for (Destination destination : destinations) {
            Table table = destination.table();
            scripted.executions.put(
                    table,
                    new Execution(
                            scripting,
                            destination,
                            row -> row.filledFrom(requireNonNullElse(source.fetch(table, row), row)),
                            source.canFetch()));
        }
        return scripted;
    }

    @Override
    public Map<Table, Tally> apply(List<Step> steps) {
        return applyOrExplain(steps);
    }

    @Override
    public Map<Table, Tally> applyOrExplain(List<Step> steps) {
        List<Item> items = new ArrayList<>();
        steps.forEach(step -> itemize(step, items));
        List<Execution.Pending> changes =
                items.stream().flatMap(item -> Stream.ofNullable(item.change())).toList();
        Map<Table, Tally> made = new HashMap<>();
        try {
            scripting.asWriter(() -> changes.forEach(Execution.Pending::before));
            items.removeIf(item -> item.change() != null && item.change().isAborted());
            write(items, made);
            scripting.asWriter(() -> changes.forEach(Execution.Pending::after));
        } finally {
            changes.forEach(change -> change.noteIn(journal));
        }
        return made;
    }

    @Override
    public void commit(Commit reached, Ledger ledger, boolean durable) {
        journal.commit(reached.position(), () -> applier.commit(reached, ledger, durable));
        kept.clear();
    }

    @Override
    public void close() {
        kept.close();
        applier.close();
    }

    private void itemize(Step step, List<Item> items) {
        // A plan may make way for an insert by deleting its key, which is no change of its own.
        if (!(step instanceof Step.Batch batch)
                || (batch.action() == Step.Action.DELETE
                        && batch.changes().get(0).after() != null)) {
            items.add(new Item(step, null));
            return;
        }
        Execution execution = requireNonNull(executions.get(batch.table()));
        batch.changes().forEach(change -> items.add(new Item(batch, execution.of(change, journal))));
    }

    private void write(List<Item> items, Map<Table, Tally> made) {
        ReplicationException refusal = attempt(stepsOf(items), made);
        if (refusal == null) {
            items.stream().flatMap(item -> Stream.ofNullable(item.change())).forEach(Execution.Pending::markWritten);
        } else if (items.size() > 1) {
            write(items.subList(0, items.size() / 2), made);
            write(items.subList(items.size() / 2, items.size()), made);
        } else {
            Execution.Pending change = items.get(0).change();
            if (change == null || !change.settle(refusal, again -> attempt(stepsOf(items), made))) {
                List<Step> refused = stepsOf(items);
                Tally.addAll(made, applier.applyOrExplain(refused));
                keep(refused);
            }
        }
    }

    private @Nullable ReplicationException attempt(List<Step> steps, Map<Table, Tally> made) {
        try {
            Tally.addAll(made, applier.apply(steps));
            keep(steps);
            return null;
        } catch (ReplicationException e) {
            if (e.kind() == ReplicationException.Kind.REJECTED) {
                return e;
            }
            // A target with no savepoints cannot undo less than the transaction.
            if (e.getCause() instanceof ReplicationException refusal
                    && refusal.kind() == ReplicationException.Kind.REJECTED
                    && keeps) {
                kept.restore(applier);
                return refusal;
            }
            throw e;
        }
    }

    private void keep(List<Step> steps) {
        if (keeps) {
            steps.forEach(kept::add);
        }
    }

    /** Neighbours that came in one batch go in one again. */
    @SuppressWarnings("ReferenceEquality")
    private static List<Step> stepsOf(List<Item> items) {
        List<Step> steps = new ArrayList<>();
        Step last = null;
        List<RowChange> changes = new ArrayList<>();
        for (Item item : items) {
            if (item.change() == null) {
                steps.add(item.step());
            } else {
                if (item.step() != last) {
                    changes = new ArrayList<>();
                    steps.add(((Step.Batch) item.step()).with(changes));
                }
                changes.add(item.change().change());
            }
            last = item.step();
        }
        return steps;
    }
}
