package millrace.api;

/**
 * Code that a replication calls as it works. Override the events that you want: the others cost nothing.
 *
 * <p>One instance serves the Reader and the Writer. Each side calls its events one at a time, in the order in which they are declared
 * here. The two sides run on different threads, so what both touch needs a lock. An exception stops the run, and loses nothing: the
 * next run goes on from the last commit, and gives the events after it again.
 */
public interface ReplicationScript {
    /** Reader: tables are about to be read whole. */
    default void onPrepareRefresh(Refresh refresh) throws Exception {}

    /** Reader: a cycle is about to read the log. */
    default void onPrepareMirroring(Cycle cycle) throws Exception {}

    /** Reader: a change under the source's names, before {@code where}, {@code exclude} and {@code computed} see it. */
    default void onBeforeMapping(Change source) throws Exception {}

    /** Reader: what one mapping has made of a change, under the target's names. The source's can only be read by now. */
    default void onAfterMapping(Change source, Change target) throws Exception {}

    /** Reader: both sides of a two-way replication have changed a row. A one-way replication never calls it. */
    default void onConflict(Conflict conflict) throws Exception {}

    /** Reader: the same, for a conflict that showed only as a change was being applied. */
    default void onLateConflict(Conflict conflict) throws Exception {}

    /** Writer: tables are about to be loaded. */
    default void onBeforeRefresh(Refresh refresh) throws Exception {}

    /** Writer: their rows at the target are about to be given up. To cancel is to keep them, and loaded rows then overwrite equal keys. */
    default void onBeforeTruncate(Refresh refresh) throws Exception {}

    /** Writer: those rows are given up. Readers of a copy that is being replaced see them until the new ones are committed. */
    default void onAfterTruncate(Refresh refresh) throws Exception {}

    /** Writer: a cycle is about to apply changes. */
    default void onBeforeMirroring(Cycle cycle) throws Exception {}

    /** Writer: a change is about to be written. Changes go in batches, and each of a batch gets this event before the first is written. */
    default void onBeforeExecute(Change target) throws Exception {}

    /** Writer: the target has refused a change. With no retry and no skip, the file's {@code on-error} decides. */
    default void onExecuteError(ExecuteError error) throws Exception {}

    /** Writer: a change is written, and not yet committed. It can only be read. */
    default void onAfterExecute(Change target) throws Exception {}

    /** Writer: the committed position has entered the binlog or WAL file of this name. */
    default void onReceiverChanged(String logFile) throws Exception {}

    /** Writer: the loaded rows are committed. */
    default void onAfterRefresh(Refresh refresh) throws Exception {}

    /** Writer: the cycle's changes are committed. */
    default void onAfterMirroring(Cycle cycle) throws Exception {}

    /** Writer: the replication is about to stop for this error. */
    default void onCriticalError(Throwable error) throws Exception {}

    /** Writer: the same, and also each error that the replication outlives, such as a lost connection or a refused change. */
    default void onError(Throwable error) throws Exception {}

    /** Writes a line to the command's output. */
    default void log(String message) {
        ScriptLog.write(this, message);
    }
}
