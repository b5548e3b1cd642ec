package millrace.api.source;

import millrace.api.data.TableName;

/** Which of a source's tables a replication wants. */
@FunctionalInterface
public interface TableFilter {
    boolean wants(TableName table, boolean inDefaultSchema);
}
