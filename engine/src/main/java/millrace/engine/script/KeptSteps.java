package millrace.engine.script;

import java.util.ArrayList;
import java.util.List;
import millrace.api.data.RowChange;
import millrace.api.target.Applier;
import millrace.api.target.Step;

/** What an open transaction has written. It stands in for a savepoint where there are none: undo all, and write this again. */
final class KeptSteps implements AutoCloseable {
    private static final long PIECE_BYTES = 4 << 20;
    private static final int CHANGE_OVERHEAD = 100;

    private ChangeSpool<Step> kept = new ChangeSpool<>();

    void add(Step step) {
        if (step instanceof Step.Batch batch) {
            kept.add(batch.with(List.of()), batch.changes());
        } else if (step instanceof Step.Propagate cascade) {
            kept.add(new Step.Propagate(cascade.reference(), List.of()), cascade.causes());
        } else {
            kept.add(step, List.of());
        }
    }

    /** Puts the applier's transaction back to where the last of them left it. */
    void restore(Applier applier) {
        applier.rollBack();
        List<Step> piece = new ArrayList<>();
        long bytes = 0;
        for (ChangeSpool.Item<Step> item : kept) {
            if (bytes >= PIECE_BYTES) {
                applier.applyOrExplain(piece);
                piece = new ArrayList<>();
                bytes = 0;
            }
            piece.add(filled(item.label(), item.changes()));
            bytes += item.changes().stream()
                    .mapToLong(change -> change.size() + CHANGE_OVERHEAD)
                    .sum();
        }
        applier.applyOrExplain(piece);
    }

    private static Step filled(Step step, List<RowChange> changes) {
        if (step instanceof Step.Batch batch) {
            return batch.with(changes);
        }
        return step instanceof Step.Propagate cascade ? new Step.Propagate(cascade.reference(), changes) : step;
    }

    void clear() {
        kept.close();
        kept = new ChangeSpool<>();
    }

    @Override
    public void close() {
        kept.close();
    }
}
