package millrace.api.source;

import millrace.api.data.TableName;

/** Which of a source's tables a replication wants. */
@FunctionalInterface
public interface TableFilter {
    boolean wants(TableName table, boolean inDefaultSchema);

    /** The same for one of Millrace's own tables, which no user can choose. */
    default boolean wantsOwn(TableName table) {
        return false;
    }
}
