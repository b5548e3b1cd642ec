package millrace.engine.write;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import millrace.api.data.Table;
import millrace.api.target.Applier;
import millrace.api.target.Tally;
import millrace.engine.parallel.Lanes;
import millrace.engine.plan.Overlap;
import millrace.engine.plan.TableRules;
import millrace.engine.threads.Threads;
import org.jspecify.annotations.Nullable;

/** Writes a unit's early rows while the unit ahead is under way on a sibling connection, and the rest once that has ended. */
final class HeadStart {
    /** A target may not show its waits to every user. This ends one before the server's own limit fails the unit ahead. */
    private static final long LONGEST_WAIT_NANOS = Duration.ofSeconds(10).toNanos();

    private final Map<Table, TableRules> rules;
    private final Applier applier;
    private final Backoff backoff = new Backoff();

    /**
     * The unit ahead.
     *
     * @param plan taken out when it is read, since the later unit must not keep its rows in memory; empty if it has ended
     */
    record Ahead(Future<?> end, AtomicReference<Plan.@Nullable Overlapping> plan) {}

    HeadStart(Map<Table, TableRules> rules, Applier applier) {
        this.rules = rules;
        this.applier = applier;
    }

    /** Returns after the unit ahead has ended: the compensations, or null with nothing applied. */
    @Nullable
    Map<Table, Tally> apply(Ahead ahead, Slice unit) {
        Overlap overlap;
        boolean begun;
        try {
            overlap = divide(ahead.plan().getAndSet(null), unit);
            begun = overlap != null && begin(overlap, ahead.end());
        } finally {
            Threads.await(ahead.end()::get);
        }
        if (overlap == null || !begun) {
            return null;
        }
        Map<Table, Tally> compensations =
                Attempt.of(applier, Slice.checked(overlap.late())).compensations();
        if (compensations == null) {
            giveUp();
        } else {
            backoff.succeeded();
        }
        return compensations;
    }

    private @Nullable Overlap divide(Plan.@Nullable Overlapping ahead, Slice unit) {
        return ahead == null || !backoff.allowsTry()
                ? null
                : Overlap.of(rules, ahead.events(), ahead.alone().whole().changes(), unit.steps());
    }

    /** Returns false, with nothing applied, unless the early rows are written and the unit ahead has ended. */
    private boolean begin(Overlap overlap, Future<?> unitAhead) {
        if (overlap.early().isEmpty()) {
            return false;
        }
        if (applier.applyIfAgreed(overlap.early()) && outwaits(unitAhead)) {
            return true;
        }
        giveUp();
        return false;
    }

    /** Returns false if the unit ahead may need a lock that this one holds, which the server would not see as a deadlock. */
    private boolean outwaits(Future<?> unitAhead) {
        long began = System.nanoTime();
        while (!Threads.ends(unitAhead, Lanes.ASK_EVERY)) {
            if (applier.holdsUpSibling() || System.nanoTime() - began > LONGEST_WAIT_NANOS) {
                return false;
            }
        }
        return true;
    }

    private void giveUp() {
        applier.rollBack();
        backoff.failed();
    }
}
