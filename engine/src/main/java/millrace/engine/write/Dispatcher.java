package millrace.engine.write;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Table;
import millrace.api.target.Applier;
import millrace.api.target.Outcome;
import millrace.api.target.Step;
import millrace.api.target.Tally;
import millrace.engine.parallel.Lanes;
import millrace.engine.plan.Overlap;
import millrace.engine.threads.Threads;
import org.jspecify.annotations.Nullable;

/** Applies each unit as planned, and falls back to one connection in source order. One thread at a time uses it. */
final class Dispatcher implements AutoCloseable {
    /** A target may not show its waits to every user. This ends one before the server's own limit fails the unit ahead. */
    private static final long LONGEST_WAIT_NANOS = Duration.ofSeconds(10).toNanos();

    private final Applier applier;
    private final Lanes lanes;
    private final Committer committer;
    private final Backoff dividing = new Backoff();
    private final Backoff reordering = new Backoff();
    private final Backoff headStarts = new Backoff();

    Dispatcher(Applier applier, Committer committer) {
        this.applier = applier;
        this.lanes = new Lanes(applier);
        this.committer = committer;
    }

    void apply(Plan plan) {
        if (plan instanceof Plan.Divided divided) {
            applyDivided(divided);
        } else if (plan instanceof Plan.Reordered reordered) {
            applyReordered(reordered);
        } else if (plan instanceof Plan.Overlapping overlapping) {
            orLetGo(() -> applyReordered(overlapping.alone()));
        } else if (plan instanceof Plan.InOrder inOrder) {
            note(inOrder.why());
            applyInOrder(inOrder.whole());
        }
    }

    /** Applies a unit while the one ahead of it is under way on a sibling. The committer is that one's until it has ended. */
    void applyAfter(Future<?> unitAhead, Plan.Reordered plan, @Nullable Overlap parts) {
        orLetGo(() -> applyInTurn(unitAhead, plan, parts));
    }

    /** The run ends only when the unit after a failed one has, and that may be waiting for one of its locks. */
    private void orLetGo(Runnable work) {
        try {
            work.run();
        } catch (ReplicationException e) {
            try {
                applier.rollBack();
            } catch (ReplicationException lost) {
                e.addSuppressed(lost);
            }
            throw e;
        }
    }

    private void applyInTurn(Future<?> unitAhead, Plan.Reordered plan, @Nullable Overlap parts) {
        Overlap overlap = null;
        try {
            overlap = parts != null && headStarts.allowsTry() ? headStart(parts, unitAhead) : null;
        } finally {
            Threads.await(unitAhead::get);
        }
        if (overlap == null) {
            applyReordered(plan);
            return;
        }
        Map<Table, Tally> compensations = applyUnlessRefused(checked(overlap.late()));
        if (compensations == null) {
            applier.rollBack();
            headStarts.failed();
            applyReordered(plan);
        } else {
            headStarts.succeeded();
            committer.add(applier, plan.whole(), compensations);
        }
    }

    /** Returns null, with nothing applied, unless the early rows are written and the unit ahead has ended. */
    private @Nullable Overlap headStart(Overlap overlap, Future<?> unitAhead) {
        if (overlap.early().isEmpty()) {
            return null;
        }
        if (applier.applyIfAgreed(overlap.early()) && outwaits(unitAhead)) {
            return overlap;
        }
        applier.rollBack();
        headStarts.failed();
        return null;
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

    private @Nullable Map<Table, Tally> applyUnlessRefused(List<Step> steps) {
        try {
            return applier.apply(steps);
        } catch (ReplicationException e) {
            if (e.kind() != ReplicationException.Kind.REJECTED) {
                throw e;
            }
            return null;
        }
    }

    private void applyDivided(Plan.Divided plan) {
        if (!dividing.allowsTry()) {
            applyReordered(new Plan.Reordered(plan.whole(), plan.inSourceOrder(), Outcome.AFTER_FAILURE));
            return;
        }
        Lanes.Result result = lanes.apply(
                plan.shares().stream().map(share -> checked(share.steps())).toList());
        if (result instanceof Lanes.Applied applied) {
            dividing.succeeded();
            committer.commitShares(lanes, plan, applied.compensations());
        } else if (result instanceof Lanes.Failed failed) {
            dividing.failed();
            fallBack(failed.outcome(), failed.detail(), plan.inSourceOrder());
        }
    }

    private void applyReordered(Plan.Reordered plan) {
        Slice whole = plan.whole();
        if (whole.steps().isEmpty()) {
            applyInOrder(whole);
            return;
        }
        if (!reordering.allowsTry()) {
            fallBack(Outcome.AFTER_FAILURE, "", plan.inSourceOrder());
            return;
        }
        Map<Table, Tally> compensations;
        try {
            compensations = applier.apply(stepsOf(whole));
        } catch (ReplicationException e) {
            if (e.kind() != ReplicationException.Kind.REJECTED) {
                throw e;
            }
            reordering.failed();
            fallBack(Outcome.REFUSED, String.valueOf(e.getMessage()), plan.inSourceOrder());
            return;
        }
        reordering.succeeded();
        note(plan.why());
        committer.add(applier, whole, compensations);
    }

    private void fallBack(Outcome why, String detail, Supplier<List<Slice>> inSourceOrder) {
        committer.note(why, detail);
        inSourceOrder.get().forEach(this::applyInOrder);
    }

    private void applyInOrder(Slice slice) {
        boolean idle = slice.steps().isEmpty() && !committer.holdsChanges();
        committer.add(applier, slice, idle ? Map.of() : applier.applyOrExplain(stepsOf(slice)));
    }

    private void note(@Nullable Outcome outcome) {
        if (outcome != null) {
            committer.note(outcome, "");
        }
    }

    private static List<Step> stepsOf(Slice slice) {
        return slice.end() == null ? slice.steps() : checked(slice.steps());
    }

    private static List<Step> checked(List<Step> steps) {
        List<Step> all = new ArrayList<>(steps.size() + 1);
        all.addAll(steps);
        all.add(new Step.Check());
        return all;
    }

    @Override
    public void close() {
        lanes.close();
    }
}
