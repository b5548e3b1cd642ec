package millrace.engine.setup;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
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
import org.jspecify.annotations.Nullable;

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
        boolean keepsRows = scripts.keepsRows();
        String last = "";
        // What is refused again comes back with a later id, so this counts.
        for (long left = ownership.progress().quarantined().getOrDefault(table, 0L); left > 0; left -= AT_ONCE) {
            List<String> done = new ArrayList<>();
            for (RefusedRows refused : ownership.refused(destination, last, (int) Math.min(left, AT_ONCE))) {
                last = refused.id();
                List<Step.Batch> steps = refused.keys().stream()
                        .map(key -> step(destination.table(), key, fetched.fetch(destination.table(), key)))
                        .sorted(Comparator.comparing(batch -> batch.action() == Step.Action.INSERT))
                        .toList();
                // A row that the source lacks may be a kept one.
                if (!steps.isEmpty() && !(keepsRows && steps.get(0).action() == Step.Action.PURGE)) {
                    steps.forEach(batch -> applier.applyOrExplain(List.of(batch)));
                    done.add(refused.id());
                }
            }
            applier.commit(new Commit(applied, 0), new Ledger(Map.of(), Map.of(), fetched.beforeCommit(applied)), true);
            ownership.release(table, done);
        }
    }

    private static Step.Batch step(Table table, Row key, @Nullable Row current) {
        RowChange change = current == null
                ? new RowChange(table, Operation.DELETE, key, null, Transaction.NONE)
                : RowChange.loaded(table, current);
        return new Step.Batch(table, current == null ? Step.Action.PURGE : Step.Action.INSERT, List.of(change), false);
    }
}
