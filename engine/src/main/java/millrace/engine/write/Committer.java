package millrace.engine.write;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;
import millrace.api.data.Commit;
import millrace.api.data.Position;
import millrace.api.data.Table;
import millrace.api.data.TableKind;
import millrace.api.target.Applier;
import millrace.api.target.Ledger;
import millrace.api.target.Outcome;
import millrace.api.target.Tally;
import millrace.engine.compensate.Compensation;
import millrace.engine.parallel.Lanes;
import org.jspecify.annotations.Nullable;

/**
 * Commits what has been applied, with its position and its counts. One thread at a time uses it.
 *
 * <p>Most commits do not wait for the target's disk. That is safe, because a crash loses the position along with the
 * rows, and the source hears only of positions that a waiting commit has covered.
 */
final class Committer {
    /** Waiting for the disk delays the next unit, so it is done in a lull if one comes in time. */
    private static final long DURABLE_EVERY_NANOS = Duration.ofSeconds(10).toNanos();

    private static final long LULL_NANOS = Duration.ofMillis(250).toNanos();

    /** How often a position with no changes is stored. Storing it may itself move the source's log. */
    private static final long QUIET_NANOS = Duration.ofSeconds(2).toNanos();

    private final Applier applier;
    private final Compensation compensation;
    private final Map<Table, Tally> changes = new HashMap<>();
    private final Map<Table, Tally> compensations = new HashMap<>();
    private final Map<Outcome, String> outcomes = new EnumMap<>(Outcome.class);
    private final LongAdder committed = new LongAdder();
    private volatile Position durable;
    private volatile long quickestNanos;
    private @Nullable Commit notYetDurable;
    private long lastDurableNanos = System.nanoTime();
    private long lastCommitNanos = System.nanoTime();

    Committer(Applier applier, Position start, Compensation compensation) {
        this.applier = applier;
        this.durable = start;
        this.compensation = compensation;
    }

    /** Has the next commit count a unit's outcome. */
    void note(Outcome outcome, String detail) {
        outcomes.put(outcome, detail.lines().findFirst().orElse(""));
    }

    /** Takes a slice that this connection has applied, and commits if it ends at a commit. */
    void add(Applier holder, Slice slice, Map<Table, Tally> made) {
        Tally.addAll(changes, slice.changes());
        Tally.addAll(compensations, made);
        Commit end = slice.end();
        if (end != null) {
            Ledger ledger = new Ledger(
                    compensation.catchUp().count(changes, compensations, end.position()),
                    Map.copyOf(outcomes),
                    compensation.fetched().beforeCommit(end.position()));
            commit(holder, end, ledger, slice.steps().isEmpty() || isDueForDisk());
            changes.clear();
            compensations.clear();
            outcomes.clear();
        }
    }

    /** Commits a unit whose shares have all been applied. Each share's counts go with its own rows. */
    void commitShares(Lanes lanes, Plan.Divided plan, List<Map<Table, Tally>> made) {
        Commit end = requireNonNull(plan.whole().end());
        Map<Table, Position> fetchedUntil = compensation.fetched().beforeCommit(end.position());
        List<Ledger> ledgers = new ArrayList<>();
        for (int share = 0; share < made.size(); share++) {
            ledgers.add(new Ledger(
                    compensation.catchUp().count(plan.shares().get(share).changes(), made.get(share), end.position()),
                    share == 0 ? Map.of(Outcome.PARALLEL, "") : Map.of(),
                    fetchedUntil));
        }
        lanes.commitAllButFirst(plan.shares(), plan.afterLastChange(), ledgers);
        ledgers.subList(1, ledgers.size()).forEach(this::report);
        commit(applier, end, ledgers.get(0), isDueForDisk());
    }

    boolean holdsChanges() {
        return !changes.isEmpty();
    }

    void makeDurableInALull() {
        if (System.nanoTime() - lastCommitNanos >= LULL_NANOS) {
            makeDurable();
        }
    }

    void makeDurable() {
        if (notYetDurable != null) {
            commit(applier, notYetDurable, Ledger.EMPTY, true);
        }
    }

    private boolean isDueForDisk() {
        return System.nanoTime() - lastDurableNanos >= DURABLE_EVERY_NANOS;
    }

    private void commit(Applier holder, Commit end, Ledger ledger, boolean wait) {
        long began = System.nanoTime();
        holder.commit(end, ledger, wait);
        lastCommitNanos = System.nanoTime();
        quickestNanos = quickestNanos == 0 ? lastCommitNanos - began : Math.min(quickestNanos, lastCommitNanos - began);
        notYetDurable = wait ? null : end;
        if (wait) {
            durable = end.position();
            lastDurableNanos = lastCommitNanos;
        }
        report(ledger);
    }

    private void report(Ledger ledger) {
        ledger.counts()
                .forEach((table, counts) -> committed.add(
                        table.kind().equals(TableKind.Plain.UOW)
                                ? 0
                                : counts.changes().total()));
        compensation.report().add(ledger.counts());
    }

    /** How long it is until a position with no changes may be stored. */
    Duration untilQuiet() {
        return Duration.ofNanos(Math.max(0, lastCommitNanos + QUIET_NANOS - System.nanoTime()));
    }

    /** The time of the quickest commit so far, which is about one round trip. Any thread may call this. */
    long quickestNanos() {
        return quickestNanos;
    }

    Position durable() {
        return durable;
    }

    /** Any thread may ask it, and it keeps nothing else alive. */
    LongSupplier changes() {
        return committed::sum;
    }
}
