package millrace.engine.sync;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Operation;
import millrace.api.data.Position;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.data.Transaction;
import millrace.api.sync.Desk;
import millrace.api.sync.Peer;
import millrace.api.target.Applier;
import millrace.api.target.Step;
import millrace.engine.plan.Planner;
import millrace.engine.plan.Strategy;
import millrace.engine.plan.TableRules;
import org.jspecify.annotations.Nullable;

/**
 * The hub as a {@link Hearing} needs it: one open transaction, and its log up to now.
 *
 * @param source for reading committed rows
 * @param knownSince for each table, the position from which the journal has all its changes
 */
record HubSide(
        Applier applier,
        Map<Table, TableRules> rules,
        Strategy strategy,
        Peer source,
        Journal journal,
        Map<Pair, Position> knownSince) {

    /** The journal may be held up by a lock at the branch, whose holder waits for one of ours at the hub. */
    private static final Duration PATIENCE_WITH_LOCKS = Duration.ofSeconds(10);

    Desk desk() {
        return applier.desk();
    }

    /** Waits until the journal has all that the hub has committed. */
    void catchUp(boolean holdsLocks) {
        Position now = source.flushedEnd();
        while (!journal.await(now, PATIENCE_WITH_LOCKS)) {
            if (holdsLocks) {
                throw ReplicationException.retry(
                        "the target is slow to take the source's changes, and its own wait for those");
            }
        }
    }

    List<Step> plan(Strategy how, List<RowChange> changes) {
        Planner planner = how.planner(rules);
        changes.forEach(planner::add);
        return planner.finish();
    }

    /** Gives a row one of the hub's own versions, or with none deletes it. Returns false if that is refused. */
    boolean put(Pair pair, Row key, @Nullable Row row) {
        RowChange change = row == null
                ? new RowChange(pair.twin, Operation.DELETE, key, null, Transaction.NONE)
                : new RowChange(pair.twin, Operation.UPDATE, null, row, Transaction.NONE);
        return Halving.tries(applier, plan(Strategy.SERIAL, List.of(change)));
    }

    /** Says when the changes that follow were first committed, for the hub's other branches. */
    void date(Map<RowKey, Long> times) {
        long usual = times.values().stream().mapToLong(Long::longValue).max().orElse(0);
        Map<Long, Long> others = new HashMap<>();
        times.forEach((key, time) -> {
            if (time != usual) {
                others.put(key.longHash(), time);
            }
        });
        desk().mark(Note.print(new Note.Times(others, usual)));
    }
}
