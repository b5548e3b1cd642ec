package millrace.engine.diagnose;

import java.util.List;
import millrace.api.data.Census;
import millrace.api.data.TableName;
import millrace.api.target.Counts;
import millrace.api.target.History;
import org.jspecify.annotations.Nullable;

/**
 * All that was found out about one table.
 *
 * @param atSource the source's rows by the key in use, or null if they could not be counted
 * @param atTarget the target's, likewise
 * @param otherWriters those that are seen to write to the copy
 * @param keepsRows whether a script may keep rows that the source has deleted
 * @param catchingUp whether the log is yet to reach the end of its catch-up
 */
public record Evidence(
        TableName table,
        Counts counts,
        History history,
        Keys keys,
        @Nullable Census atSource,
        @Nullable Census atTarget,
        List<String> otherWriters,
        boolean keepsRows,
        boolean catchingUp) {

    boolean stillCompensates() {
        return history.stillCompensates(counts);
    }
}
