package millrace.engine.setup;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import millrace.api.data.Commit;
import millrace.api.data.Operation;
import millrace.api.data.Position;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.data.Transaction;
import millrace.api.source.Log;
import millrace.api.source.Source;
import millrace.api.target.Applier;
import millrace.api.target.Destination;
import millrace.api.target.History;
import millrace.api.target.Ledger;
import millrace.api.target.Ownership;
import millrace.api.target.RefusedRows;
import millrace.api.target.Step;
import millrace.api.target.Target;
import millrace.engine.compensate.FetchedRows;
import millrace.engine.script.Journal;
import millrace.engine.script.ScriptedApplier;
import millrace.engine.script.Scripting;
import millrace.engine.script.Scripts;

/**
 * Writes again the rows of a table's changes in the quarantine, as the source has them now, and touches no other row. They may
 * then be ahead of the log, as rows from an outside load are, and catch up in the same way.
 */
record Retry(Source source, Target target, Ownership ownership, Log log, Scripting scripting) {
    private static final int AT_ONCE = 1_000;

    /** Goes round again while that helps, since one row may have waited for another. */
    void run(List<Destination> asked, Position applied) {
        List<Destination> destinations = target.inspect(asked.stream()
                        .map(destination -> destination.mapping().forRetry())
                        .toList())
                .destinations();
        FetchedRows fetched = new FetchedRows(source, log, Map.of());
        try (Journal journal = new Journal();
                Applier applier = ScriptedApplier.around(
                        target.assist(ownership.term()).applier(destinations, fetched, 1),
                        scripting,
                        journal,
                        destinations,
                        fetched)) {
            long before;
            do {
                before = ownership.progress().quarantinedInAll();
                destinations.forEach(destination -> retry(destination, applier, fetched, applied));
            } while (ownership.progress().quarantinedInAll() < before);
        }
        History.Start start =
                new History.Start(History.Origin.NOT_LOADED, log.end().toString());
        ownership.save(
                Map.of(),
                asked.stream().collect(Collectors.toMap(each -> each.table().name(), each -> start)));
    }

    private void retry(Destination destination, Applier applier, FetchedRows fetched, Position applied) {
        TableName table = destination.table().name();
        Scripts scripts = scripting.of(destination.table());
        if (scripts.mayRewriteKeys()) {
            // The source's rows cannot be found by the keys that were refused.
            return;
        }
        String last = "";
        // What is refused again comes back with a later id, so this counts.
        for (long left = ownership.progress().quarantined().getOrDefault(table, 0L); left > 0; left -= AT_ONCE) {
            List<String> done = new ArrayList<>();
            for (RefusedRows refused : ownership.refused(destination, last, (int) Math.min(left, AT_ONCE))) {
                last = refused.id();
                stepsFor(destination.table(), refused, scripts, fetched).ifPresent(steps -> {
                    steps.forEach(batch -> applier.applyOrExplain(List.of(batch)));
                    done.add(refused.id());
                });
            }
            applier.commit(new Commit(applied, 0), new Ledger(Map.of(), Map.of(), fetched.beforeCommit(applied)), true);
            ownership.release(table, done);
        }
    }

    /**
     * Empty if the change has to stay listed. A row is removed only from a key that the change vacates: under any other, its
     * later changes have had their say, and it may be another replication's by now.
     */
    private static Optional<List<Step.Batch>> stepsFor(
            Table table, RefusedRows refused, Scripts scripts, FetchedRows fetched) {
        Deque<Step.Batch> steps = new ArrayDeque<>();
        for (Row key : refused.keys()) {
            Row current = fetched.fetch(table, key);
            if (current != null) {
                steps.addLast(step(Step.Action.INSERT, RowChange.loaded(table, current)));
            } else if (refused.vacated().contains(key) && !scripts.keepsRows()) {
                steps.addFirst(
                        step(Step.Action.PURGE, new RowChange(table, Operation.DELETE, key, null, Transaction.NONE)));
            } else if (scripts.rewritesRows()) {
                // The copy may be meant to have that row all the same.
                return Optional.empty();
            }
        }
        return refused.keys().isEmpty() ? Optional.empty() : Optional.of(List.copyOf(steps));
    }

    private static Step.Batch step(Step.Action action, RowChange change) {
        return new Step.Batch(change.table(), action, List.of(change), false);
    }
}
