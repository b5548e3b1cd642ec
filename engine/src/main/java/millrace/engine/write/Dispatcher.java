package millrace.engine.write;

import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Table;
import millrace.api.target.Applier;
import millrace.api.target.Outcome;
import millrace.api.target.Tally;
import millrace.engine.parallel.Lanes;
import millrace.engine.plan.TableRules;
import org.jspecify.annotations.Nullable;

/** Applies each unit as planned, and falls back to one connection in source order. One thread at a time uses it. */
final class Dispatcher {
    private final Applier applier;
    private final Lanes lanes;
    private final Committer committer;
    private final Backoff dividing = new Backoff();
    private final Backoff reordering = new Backoff();
    private final HeadStart headStart;

    Dispatcher(Map<Table, TableRules> rules, Applier applier, Committer committer) {
        this.applier = applier;
        this.lanes = new Lanes(applier);
        this.committer = committer;
        this.headStart = new HeadStart(rules, applier);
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
    void applyAfter(HeadStart.Ahead ahead, Plan.Reordered plan) {
        orLetGo(() -> {
            Map<Table, Tally> compensations = headStart.apply(ahead, plan.whole());
            if (compensations == null) {
                applyReordered(plan);
            } else {
                committer.add(applier, plan.whole(), compensations);
            }
        });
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

    private void applyDivided(Plan.Divided plan) {
        if (!dividing.allowsTry()) {
            applyReordered(new Plan.Reordered(plan.whole(), plan.inSourceOrder(), Outcome.AFTER_FAILURE));
            return;
        }
        Lanes.Result result = lanes.apply(plan.shares().stream()
                .map(share -> Slice.checked(share.steps()))
                .toList());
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
        Attempt attempt = Attempt.of(applier, whole.stepsToApply());
        Map<Table, Tally> compensations = attempt.compensations();
        if (compensations == null) {
            reordering.failed();
            fallBack(Outcome.REFUSED, attempt.refusal(), plan.inSourceOrder());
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
        committer.add(applier, slice, idle ? Map.of() : applier.applyOrExplain(slice.stepsToApply()));
    }

    private void note(@Nullable Outcome outcome) {
        if (outcome != null) {
            committer.note(outcome, "");
        }
    }
}
