package millrace.engine.sync;

import java.util.List;
import java.util.Map;
import millrace.api.data.Operation;
import millrace.api.data.Position;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.data.Transaction;
import millrace.api.sync.Desk;
import millrace.api.sync.Peer;
import millrace.api.target.Applier;
import millrace.api.target.RowFetcher;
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
        Vigil vigil,
        HubNames names,
        Map<Pair, Position> knownSince) {

    Desk desk() {
        return applier.desk();
    }

    /** Has something go down to the branch, once the open transaction is read from the log. */
    void ask(Note request) {
        desk().mark(Note.print(request));
        vigil.noteRequest();
    }

    Window newWindow() {
        return new Window(strategy.planner(rules));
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
    void date(Note.Times times) {
        desk().mark(Note.print(times));
    }

    /** The branch's log has whole rows. One that it leaves a value out of, and that the hub lacks, has lost a conflict. */
    static final class Unfetched implements RowFetcher {
        @Override
        public @Nullable Row fetch(Table table, Row identity) {
            return null;
        }

        @Override
        public boolean isAheadOfLog(Table table) {
            return false;
        }
    }
}
