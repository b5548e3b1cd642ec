package millrace.postgres.target;

import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import millrace.api.target.Destination;
import millrace.api.target.Step;
import millrace.postgres.catalog.Relation;
import millrace.sql.match.Copy;
import org.jspecify.annotations.Nullable;

/**
 * A copy that exists, with what PostgreSQL's statements need to know of it.
 *
 * @param columns the copy's written columns
 * @param transcoder null if the source is PostgreSQL
 * @param sweepable whether its key is one integer column, and no column needs a check
 * @param truncatable false if only DELETE can empty it, for a foreign key points to it or the role may not TRUNCATE
 * @param defers whether a deferrable constraint or trigger acts on it
 * @param cascades the tables that a delete from it would change
 */
record TargetTable(
        Copy copy,
        Relation relation,
        List<TargetColumn> columns,
        @Nullable Transcoder transcoder,
        InfiniteIntervals infiniteIntervals,
        boolean sweepable,
        boolean truncatable,
        boolean defers,
        Map<Long, String> cascades) {
    Destination destination() {
        return copy.destination();
    }

    int width() {
        return destination().table().columns().size();
    }

    boolean isKey(TargetColumn column) {
        return destination().key().contains(column.index());
    }

    /** See {@link Copy#identity}. */
    List<TargetColumn> identity() {
        return columns.stream()
                .filter(column -> copy.identifies(column.index()))
                .toList();
    }

    /** The batch with its cells in the forms that the columns are sent in. */
    Step.Batch encoded(Step.Batch batch) throws SQLException {
        infiniteIntervals.refuseIn(batch);
        return transcoder == null ? batch : transcoder.of(batch);
    }
}
