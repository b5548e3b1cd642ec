package millrace.api.target;

import millrace.api.data.Bookmark;
import millrace.api.data.TableName;
import org.jspecify.annotations.Nullable;

/**
 * A table that another replication writes at the same target.
 *
 * @param id that replication's, as in its {@link Progress}
 * @param table the name at that replication's source
 * @param copy as in {@link TableProgress#copy()}
 */
public record Neighbour(
        String replication, String id, @Nullable Bookmark bookmark, TableName table, String copy) {}
