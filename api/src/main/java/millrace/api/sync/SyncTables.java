package millrace.api.sync;

import java.util.List;
import java.util.Map;
import millrace.api.data.TableName;
import org.jspecify.annotations.Nullable;

/** Millrace's own tables at one side of two-way replications. Each replication is known there by its id. */
public interface SyncTables {
    /** The table whose changes tell Millrace's transactions in the log. Its columns are the id, a turn, a position seen, and a note. */
    String MARKS = "sync_marks";

    /**
     * Says that applications write to the copies too. One connection then writes at a time, and a trigger that only watches them is
     * no obstacle. Comes before all else that the target is asked.
     */
    void expectLocalWrites();

    /** Creates what is missing. From then on each transaction of a loader or an alterer begins with the replication's mark. */
    void join(String id, boolean asHub);

    /** The position that was stored last. Empty if none has been, and null if the replication has not joined. */
    @Nullable
    String seen(String id);

    /** Stores that, in a transaction of its own. */
    void see(String position);

    /** The newest conflicts, up to so many, in the order in which they were settled. */
    List<Settlement> conflicts(String id, int most);

    Map<TableName, Long> countConflicts(String id);

    /** Removes the replication's mark. Its conflicts stay, since nothing else has their discarded rows. */
    void leave(String id);
}
