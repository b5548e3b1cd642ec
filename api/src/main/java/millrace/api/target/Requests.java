package millrace.api.target;

import java.util.HashMap;
import java.util.Map;
import millrace.api.data.TableName;
import org.jspecify.annotations.Nullable;

/**
 * What users have asked of a replication's owner, which it has not taken up yet.
 *
 * @param tables the phase that each is to enter
 * @param startOver whether the log is to be opened anew, and every table loaded again
 */
public record Requests(Map<TableName, TableProgress.Phase> tables, boolean startOver) {
    public boolean isEmpty() {
        return tables.isEmpty() && !startOver;
    }

    /** A later request for a table replaces the former. */
    public Requests and(Requests later) {
        Map<TableName, TableProgress.Phase> all = new HashMap<>(tables);
        all.putAll(later.tables);
        return new Requests(all, startOver || later.startOver);
    }

    /** The kind of reload that is asked for a table, if any. */
    public TableProgress.@Nullable Phase reloadOf(TableName table) {
        return isRetry(table) ? null : tables.get(table);
    }

    public boolean isRetry(TableName table) {
        return tables.get(table) == TableProgress.Phase.RETRYING;
    }
}
