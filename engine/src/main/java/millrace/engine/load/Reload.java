package millrace.engine.load;

import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.source.Snapshot;
import millrace.api.target.CopyView;
import millrace.api.target.Destination;
import millrace.api.target.Loader;
import millrace.api.target.Ownership;
import millrace.api.target.Target;
import millrace.engine.compare.Comparison;
import millrace.engine.compare.Prints;
import millrace.engine.compare.Unsteady;
import millrace.engine.report.Reporter;
import millrace.engine.report.Words;
import millrace.engine.script.Refreshing;

/**
 * Gives copies a snapshot's rows in place of their own, in one commit, so that no reader finds one empty and all that hangs on
 * it stays. They get no changes meanwhile, which is why a repair cannot race the log. Stores no state.
 */
public record Reload(
        Target target,
        Ownership ownership,
        Reporter reporter,
        Snapshot snapshot,
        Refreshing refreshing,
        LoadOrder order) {
    /** Parts are read one after another. They only keep the source's locks short. */
    private static final int PARTS = 16;

    /** The tables exist, and are all that enforced foreign keys tie together. With {@code mends}, only rows that differ are written, if they are few. */
    public void run(List<Destination> group, boolean mends, Snapshot.PartReader reader, Batcher batcher) {
        Loader loader = batcher.loader;
        Destination first = group.get(0);
        if (mends
                && !refreshing.executes(first)
                && !refreshing.keeps(first)
                && first.table().kind().isCopy()
                && !first.linked()
                && !first.key().isEmpty()
                && mend(first, reader)) {
            return;
        }
        Problem.stopAtAny(LoadOrder.problems(group));
        loader.clear(group.stream()
                .filter(destination -> !refreshing.keeps(destination))
                .toList());
        order.waves(group).forEach(wave -> wave.forEach(destination -> fill(destination, reader, batcher)));
        loader.commit();
    }

    private void fill(Destination destination, Snapshot.PartReader reader, Batcher batcher) {
        LongAdder rows = new LongAdder();
        reporter.info("Loading " + destination.table() + " anew.");

        for (Snapshot.Part part : snapshot.split(destination.table(), PARTS)) {
            if (!batcher.copy(reader, part, destination, rows::add)) {
                throw ReplicationException.changed(destination.table().name());
            }
        }
        reporter.info("Read " + Words.count(rows.sum(), "row") + " of " + destination.table() + ".");
    }

    private boolean mend(Destination destination, Snapshot.PartReader reader) {
        List<Snapshot.Part> parts = snapshot.split(destination.table(), PARTS);
        // Such a table can be read at the snapshot's position only once.
        if (parts.get(0).holdsWriters()) {
            return false;
        }
        Comparison.Result result;
        try (CopyView view = target.view()) {
            CopyView.Gauge gauge = view.gauge(destination);
            result = gauge == null
                    ? null
                    : new Comparison(new Prints(destination, gauge), parts, reader, Unsteady.NONE, rows -> {}).run();
        }
        if (result == null || !result.complete()) {
            return false;
        }
        try (Loader loader = ownership.loader()) {
            if (!loader.mend(destination, result.differences())) {
                return false;
            }
            loader.commit();
        }
        reporter.info("Found " + Words.count(result.differences().size(), "row") + " to mend in " + destination.table()
                + ".");
        return true;
    }
}
