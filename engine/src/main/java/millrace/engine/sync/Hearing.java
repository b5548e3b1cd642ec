package millrace.engine.sync;

import static java.util.Objects.requireNonNull;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Position;
import millrace.api.data.Table;
import millrace.api.data.Transaction;
import millrace.api.data.Truncation;
import millrace.api.target.Step;
import millrace.engine.plan.Strategy;
import org.jspecify.annotations.Nullable;

/** Settles one window in the hub's open transaction. It checks, writes, and checks again while its locks are held. See {@link Sync}. */
final class Hearing {
    private final HubSide hub;
    private final Judge judge;
    private final Window window;
    private final Rulings rulings;
    private Rivals.@Nullable Emptying emptying;

    /** The journal has to have caught up. */
    Hearing(HubSide hub, Judge judge, Window window) {
        this.hub = hub;
        this.judge = judge;
        this.window = window;
        this.rulings = new Rulings(hub, judge);
    }

    void settleChanges() {
        rulings.resends.addAll(window.evicted);
        Rivals rivals = new Rivals(hub, window, null);
        rivals.lookBack();
        rivals.scan();
        rulings.judgeAll(window.examined(), false);
        write();
        confirm(rivals, true);
        for (Pair pair : window.pairs.values()) {
            pair.respelling().compare(hub, window, rulings.resends);
        }
        record();
    }

    /** The window is empty, and gets a claim for each row that the hub changed meanwhile. */
    void settleTruncation(Map<Pair, Truncation.Emptied> tables, Transaction transaction, @Nullable Position seen) {
        hub.date(Note.Times.all(transaction.commitEpochMicros()));
        Set<Pair> emptied = new HashSet<>();
        tables.forEach((pair, table) -> {
            if (table.parts().isEmpty()
                    && seen != null
                    && seen.covers(requireNonNull(hub.knownSince().get(pair)))) {
                emptied.add(pair);
            } else {
                // Neither log says which rows the other side would lose.
                judge.noteDiscarded(pair, transaction);
                hub.ask(new Note.Reload(pair.hub.name()));
            }
        });
        if (!emptied.isEmpty()) {
            emptying = new Rivals.Emptying(emptied, transaction, requireNonNull(seen));
            List<Table> whole = emptied.stream().map(pair -> pair.rising).toList();
            // A conflict may have the hub's rows fetched on another connection, which would wait for this one for ever.
            hub.applier()
                    .applyOrExplain(List.of(
                            new Step.Truncate(new Truncation(Truncation.Emptied.whole(whole), transaction), true)));
        }
        confirm(new Rivals(hub, window, emptying), false);
        record();
    }

    private void write() {
        window.noteWritten();
        correct();
        hub.date(Note.Times.all(window.latestMicros()));
        // Each row's own time is costly, and of use only to another branch. One that joins later is loaded with these
        // rows.
        if (hub.desk().hasCompany()) {
            hub.date(window.times());
        }
        List<Step> plan = window.wholePlan().orElseGet(() -> hub.plan(hub.strategy(), window.kept()));
        if (!plan.isEmpty() && !Halving.tries(hub.applier(), plan)) {
            new Halving(hub.applier(), new Clashes(hub, judge, window, rulings.resends)::settle)
                    .apply(hub.plan(Strategy.SERIAL, window.kept()));
        }
    }

    /** Each round that writes nothing more proves that no change of the hub has been overwritten unseen. */
    private void confirm(Rivals rivals, boolean late) {
        for (boolean firstRound = true; ; firstRound = false) {
            hub.vigil().catchUp(true);
            rivals.scan();
            rulings.judgeAll(window.examined(), late || !firstRound);
            if (rulings.corrections.isEmpty()) {
                return;
            }
            correct();
        }
    }

    private void correct() {
        if (rulings.corrections.isEmpty()) {
            return;
        }
        Note.Dates dates = new Note.Dates();
        rulings.corrections.forEach((key, change) -> dates.add(key, change.transaction()));
        hub.date(dates.times());
        rulings.corrections.forEach((key, change) -> {
            Claim claim = requireNonNull(window.claims().get(key));
            if (hub.put(key.pair(), change.identity(), change.after())) {
                claim.written = true;
            } else if (claim.written && emptying == null) {
                // The next try meets this conflict before it writes.
                throw ReplicationException.retry("a late conflict in " + key.pair().hub + " met a unique value");
            } else {
                judge.note(
                        new Judge.Dispute(key.pair(), change, claim.last().change, true, false),
                        Rulings.OVERTAKEN,
                        false);
                rulings.resend(key.pair(), change);
            }
        });
        rulings.corrections.clear();
    }

    private void record() {
        hub.desk().record(judge.take());
        if (!rulings.resends.isEmpty()) {
            hub.ask(new Note.Resend(rulings.resends));
        }
    }
}
