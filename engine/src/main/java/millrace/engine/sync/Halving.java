package millrace.engine.sync;

import java.util.List;
import java.util.function.Function;
import millrace.api.connector.ReplicationException;
import millrace.api.data.RowChange;
import millrace.api.target.Applier;
import millrace.api.target.Step;

/** Applies steps in their order, and halves those that are refused until the one change is found. */
record Halving(Applier applier, Function<RowChange, Halving.Verdict> mend) {
    /** What is done with a refused change that has a new row. */
    enum Verdict {
        TRY_AGAIN,
        LEAVE_OUT,
        /** It gets a last try, whose failure names it. */
        EXPLAIN
    }

    void apply(List<Step> steps) {
        while (!tries(applier, steps)) {
            if (steps.size() > 1) {
                halves(steps).forEach(this::apply);
                return;
            }
            if (!(steps.get(0) instanceof Step.Batch batch)
                    || batch.changes().get(0).after() == null) {
                applier.applyOrExplain(steps);
                return;
            }
            if (batch.changes().size() > 1) {
                halves(batch.changes()).forEach(half -> apply(List.of(batch.with(half))));
                return;
            }
            Verdict verdict = mend.apply(batch.changes().get(0));
            if (verdict == Verdict.EXPLAIN) {
                applier.applyOrExplain(steps);
            }
            if (verdict != Verdict.TRY_AGAIN) {
                return;
            }
        }
    }

    /** Returns false, with nothing applied, if they are refused. */
    static boolean tries(Applier applier, List<Step> steps) {
        try {
            applier.apply(steps);
            return true;
        } catch (ReplicationException e) {
            if (e.kind() != ReplicationException.Kind.REJECTED) {
                throw e;
            }
            return false;
        }
    }

    private static <T> List<List<T>> halves(List<T> all) {
        return List.of(all.subList(0, all.size() / 2), all.subList(all.size() / 2, all.size()));
    }
}
