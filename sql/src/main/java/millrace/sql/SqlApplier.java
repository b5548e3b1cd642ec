package millrace.sql;

import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.List;
import java.util.Map;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Commit;
import millrace.api.data.Table;
import millrace.api.target.Applier;
import millrace.api.target.Counts;
import millrace.api.target.Destination;
import millrace.api.target.Ownership;
import millrace.api.target.Step;
import millrace.api.target.Step.Batch;
import org.jspecify.annotations.Nullable;

/**
 * Applies steps hopefully while the target agrees with the source, and carefully while it does not.
 *
 * <p>The hopeful way sends statements without waiting and looks only at their row counts, so agreement costs nothing. A
 * wrong count or a duplicate key undoes the steps, because later statements have run on the wrong state by then. The
 * careful way waits for each batch and compensates before the next.
 */
final class SqlApplier implements Applier {
    /** After a disagreement, this many clean units pass before the next hopeful try, so that few are applied twice. */
    private static final int CAREFUL_UNITS = 16;

    private final Link link;
    private final ControlTables control;
    private final ControlTables.Epoch epoch;
    private final BatchWriter writer;
    private final Compensator compensator;
    private boolean transactionHoldsSteps;
    private int carefulUnitsLeft;

    SqlApplier(
            Link link,
            ControlTables control,
            ControlTables.Epoch epoch,
            List<Destination> destinations,
            Ownership.RowFetcher source) {
        this.link = link;
        this.control = control;
        this.epoch = epoch;
        this.writer = link.dialect.tables().writer(link.connection);
        this.compensator = new Compensator(link, writer, destinations, source);
    }

    @Override
    public Map<Table, Counts> apply(List<Step> steps) {
        return link.get("apply changes", () -> {
            Savepoint start = transactionHoldsSteps ? link.connection.setSavepoint() : null;
            Map<Table, Counts> compensations = Map.of();
            try {
                if (carefulUnitsLeft > 0 || !applyHopefully(steps, start)) {
                    compensations = compensator.apply(steps);
                    carefulUnitsLeft = compensations.isEmpty() ? Math.max(0, carefulUnitsLeft - 1) : CAREFUL_UNITS;
                }
            } catch (ReplicationException e) {
                if (e.kind() == ReplicationException.Kind.REJECTED) {
                    undo(start);
                    // Only the careful way can say which row the next try fails on.
                    carefulUnitsLeft = Math.max(carefulUnitsLeft, 1);
                }
                throw e;
            }
            if (start != null) {
                link.connection.releaseSavepoint(start);
            }
            transactionHoldsSteps = true;
            return compensations;
        });
    }

    /** Returns false, with the steps undone, if the target may need compensation. */
    private boolean applyHopefully(List<Step> steps, @Nullable Savepoint start) throws SQLException {
        try {
            for (Step step : steps) {
                if (step instanceof Batch batch) {
                    Changes.inPieces(batch, writer::send);
                } else if (step instanceof Step.Truncate truncate) {
                    writer.empty(truncate.truncation().tables());
                }
            }
            if (writer.flush()) {
                return true;
            }
        } catch (SQLException e) {
            if (!link.dialect.isDuplicateKey(e)) {
                throw link.dialect.translate(e, "apply changes");
            }
        }
        undo(start);
        return false;
    }

    private void undo(@Nullable Savepoint start) throws SQLException {
        writer.reset();
        if (start == null) {
            link.connection.rollback();
        } else {
            link.connection.rollback(start);
        }
    }

    @Override
    public void commit(Commit reached, Map<Table, Counts> counts, boolean durable) {
        link.run("commit changes", () -> {
            if (durable) {
                link.dialect.control().makeDurable(link.connection);
            }
            if (!writer.commit(control.position(epoch, reached), control.counts(counts))) {
                throw ControlTables.fenced();
            }
            transactionHoldsSteps = false;
        });
    }
}
