package millrace.api.target;

import java.util.List;
import java.util.Map;
import millrace.api.data.Commit;
import millrace.api.data.Table;

/** Applies changes inside one target transaction at a time. One thread at a time calls it. */
public interface Applier {
    /**
     * Adds the steps, in order, to the open transaction. Where the target disagrees with a change it compensates: an
     * insert of a row that exists updates it, an update of a missing row inserts it, and a delete of a missing row is
     * dropped.
     *
     * <p>A failure of the kind {@code REJECTED} undoes these steps and nothing before them, and if a batch of one row
     * failed, its message names that row. After any other failure the applier is of no more use.
     *
     * @return the compensations made, by table
     */
    Map<Table, Counts> apply(List<Step> steps);

    /**
     * Commits the open transaction together with its position and counts. It may be empty.
     *
     * @param durable whether to wait until this commit, and so every earlier one, would survive a crash of the target
     */
    void commit(Commit reached, Map<Table, Counts> counts, boolean durable);
}
