package millrace.engine.kind;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.data.TableKind;
import millrace.api.data.Truncation;
import millrace.api.target.Applier;
import millrace.api.target.Destination;
import millrace.api.target.Step;
import millrace.api.target.Tally;
import millrace.api.target.Target;

/**
 * An applier that sums the changes to aggregates, and appends their rows ahead of each commit, in its transaction. So a base
 * aggregate's newest rows always stand at the stored position, and a new run goes on from those.
 */
public final class Summing extends Applier.Filter {
    /** The least time between two cycles of a replication that has an aggregate. */
    public static final Duration CYCLE = Duration.ofSeconds(1);

    private Map<Table, Sums> totals = new HashMap<>();

    /** Of the open transaction's earlier steps. */
    private Map<Table, Sums> waiting = Map.of();

    private Summing(Applier applier) {
        super(applier);
    }

    public static boolean isNeeded(List<Destination> destinations) {
        return destinations.stream().anyMatch(destination -> destination.table().kind() instanceof TableKind.Aggregate);
    }

    public static Applier around(Applier applier, List<Destination> destinations, Target target) {
        Summing summing = new Summing(applier);
        for (Destination destination : destinations) {
            if (destination.table().kind() instanceof TableKind.Aggregate kind && kind.base()) {
                Sums sums = new Sums(destination.table());
                target.newestTotals(destination, sums::addSettled);
                if (sums.size() == 0) {
                    throw ReplicationException.stop(new Problem(
                            destination.table().name(),
                            destination.name() + " has no totals to go on from",
                            Problem.RELOAD));
                }
                sums.uniteSettled();
                summing.totals.put(destination.table(), sums);
            }
        }
        return isNeeded(destinations) ? summing : applier;
    }

    @Override
    public Map<Table, Tally> apply(List<Step> steps) {
        return apply(steps, applier::apply);
    }

    @Override
    public Map<Table, Tally> applyOrExplain(List<Step> steps) {
        return apply(steps, applier::applyOrExplain);
    }

    /** Works on copies, since steps that are refused come again. */
    private Map<Table, Tally> apply(List<Step> steps, Function<List<Step>, Map<Table, Tally>> way) {
        Map<Table, Sums> changes = new HashMap<>();
        waiting.forEach(
                (table, sums) -> changes.computeIfAbsent(table, Sums::new).add(sums));
        List<Step> rest = new ArrayList<>();
        for (Step step : steps) {
            if (step instanceof Step.Batch batch && batch.table().kind() instanceof TableKind.Aggregate) {
                Sums sums = changes.computeIfAbsent(batch.table(), Sums::new);
                batch.changes().stream()
                        .flatMap(change -> Stream.of(change.before(), change.after()))
                        .filter(Objects::nonNull)
                        .forEach(sums::add);
            } else if (step instanceof Step.Truncate truncate) {
                withoutAggregates(truncate, changes).ifPresent(rest::add);
            } else {
                rest.add(step);
            }
        }
        boolean commits = !steps.isEmpty() && steps.get(steps.size() - 1) instanceof Step.Check;
        Map<Table, Sums> newTotals = new HashMap<>(totals);
        for (Table table : List.copyOf(changes.keySet())) {
            if (commits || requireNonNull(changes.get(table)).size() > Sums.MOST_GROUPS) {
                rest.add(0, appending(table, requireNonNull(changes.remove(table)), newTotals));
            }
        }
        Map<Table, Tally> made = way.apply(rest);
        waiting = changes;
        totals = newTotals;
        return made;
    }

    /** A base aggregate keeps its rows, and its totals start from nothing. */
    private static Optional<Step> withoutAggregates(Step.Truncate step, Map<Table, Sums> changes) {
        Truncation whole = step.truncation();
        List<Truncation.Emptied> others = new ArrayList<>();
        for (Truncation.Emptied emptied : whole.tables()) {
            if (emptied.table().kind() instanceof TableKind.Aggregate) {
                changes.computeIfAbsent(emptied.table(), Sums::new)
                        .empty(whole.transaction().commitEpochMicros());
            } else {
                others.add(emptied);
            }
        }
        return others.isEmpty()
                ? Optional.empty()
                : Optional.of(new Step.Truncate(
                        new Truncation(others, whole.transaction(), whole.intent()), step.staysReadable()));
    }

    private static Step appending(Table table, Sums changes, Map<Table, Sums> totals) {
        Sums before = totals.get(table);
        List<Row> rows;
        if (before == null) {
            rows = changes.changes();
        } else {
            Sums after = new Sums(table);
            after.add(before);
            after.advanceBy(changes);
            rows = after.totalsAt(Math.max(before.latest() + 1, changes.latest()));
            totals.put(table, after);
        }
        return new Step.Batch(
                table,
                Step.Action.INSERT,
                rows.stream().map(row -> RowChange.loaded(table, row)).toList(),
                false);
    }

    @Override
    public void rollBack() {
        throw new IllegalStateException("sums that are appended cannot be taken back");
    }
}
