package millrace.engine.sync;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import millrace.api.data.Commit;
import millrace.api.data.Position;
import millrace.api.data.Table;
import millrace.api.data.Transaction;
import millrace.api.data.Truncation;
import millrace.api.target.Counts;
import millrace.api.target.Ledger;
import millrace.api.target.Step;
import millrace.api.target.Tally;
import org.jspecify.annotations.Nullable;

/** The hub's transactions for the branch's changes. One thread at a time settles and commits, and any may ask how far it is. */
final class Settler {
    /** How often a position with no changes is stored. Storing it moves the hub's log. */
    private static final long QUIET_NANOS = Duration.ofSeconds(2).toNanos();

    /** How often a backlog waits for the disk. */
    private static final long DURABLE_NANOS = Duration.ofSeconds(2).toNanos();

    private final HubSide hub;
    private final Judge judge;

    /** Where the branch's log ended as the round began, if the round is to end. */
    private final @Nullable Position goal;

    /** The stored state goes by the branch's names. */
    private final Map<Table, Tally> tallies = new HashMap<>();

    private final AtomicLong changes = new AtomicLong();
    private boolean holdsLocks;
    private @Nullable Commit committed;
    private boolean owesDisk;
    private long durableNanos = System.nanoTime();
    private volatile Position durable;
    private volatile @Nullable Position durablySeen;
    private volatile @Nullable Window waiting;
    private volatile @Nullable Position results;

    Settler(HubSide hub, Judge judge, Uplink uplink, @Nullable Position goal) {
        this.hub = hub;
        this.judge = judge;
        this.goal = goal;
        this.durable = uplink.position();
        this.durablySeen = uplink.seen();
        noteResults();
    }

    /** No change that the hub has yet to settle had seen less of its log than this. Null if that is not known. */
    @Nullable
    Position seen() {
        return durablySeen;
    }

    /** How far the branch's log is settled. */
    Position position() {
        return durable;
    }

    /** Whether a change to this row is about to be settled, which leaves the row equal at both sides. */
    boolean isWaiting(RowKey key) {
        Window window = waiting;
        return window != null && window.claims().containsKey(key);
    }

    /** A position in the hub's log that covers all that came of the backlog. Null until that is settled, and in a round that has no end. */
    @Nullable
    Position results() {
        return results;
    }

    /** How many it has committed. */
    long changes() {
        return changes.get();
    }

    void settle(Window window) {
        if (window.isEmpty()) {
            return;
        }
        waiting = window;
        hub.vigil().catchUp(holdsLocks);
        waiting = null;
        holdsLocks = true;
        new Hearing(hub, judge, window).settleChanges();
        hub.names().confirm(window.pairs.values());
        window.tallies()
                .forEach((rising, tally) ->
                        tallies.merge(requireNonNull(window.pairs.get(rising)).present, tally, Tally::plus));
    }

    void settleTruncation(Map<Pair, Truncation.Emptied> tables, Transaction transaction, @Nullable Position seen) {
        hub.vigil().catchUp(holdsLocks);
        holdsLocks = true;
        new Hearing(hub, judge, hub.newWindow()).settleTruncation(tables, transaction, seen);
        hub.names().confirm(tables.keySet());
    }

    /** Says that all up to this commit is settled, which it stores if that is worth a transaction. */
    void reach(Commit reached, @Nullable Position seen, boolean behind) {
        if (holdsLocks
                || owesDisk
                || (!reached.equals(committed) && System.nanoTime() - durableNanos >= QUIET_NANOS)
                || (goal != null && results == null && reached.position().covers(goal))) {
            commit(reached, seen, behind);
        }
        if (seen != null) {
            hub.journal().prune(seen);
        }
    }

    /** It waits for the disk, since only then does the hub's log give it to the branches, unless another is to follow at once. */
    void commit(Commit reached, @Nullable Position seen, boolean behind) {
        if (holdsLocks) {
            hub.applier().applyOrExplain(List.of(new Step.Check()));
        }
        if (seen != null && !seen.equals(durablySeen)) {
            hub.desk().see(seen.toString());
        }
        Map<Table, Counts> counts = new HashMap<>();
        tallies.forEach((table, tally) -> counts.put(table, new Counts(tally, Tally.NONE, Tally.NONE)));
        hub.vigil().noteCommit(behind && holdsLocks);
        owesDisk = behind && System.nanoTime() - durableNanos < DURABLE_NANOS;
        hub.applier().commit(reached, new Ledger(counts, Map.of(), Map.of()), !owesDisk);
        tallies.values().forEach(tally -> changes.addAndGet(tally.total()));
        tallies.clear();
        holdsLocks = false;
        committed = reached;
        if (!owesDisk) {
            durableNanos = System.nanoTime();
            durable = reached.position();
            durablySeen = seen;
            noteResults();
        }
    }

    private void noteResults() {
        if (goal != null && results == null && durable.covers(goal)) {
            results = hub.source().flushedEnd();
        }
    }
}
