package millrace.api.target;

import java.util.List;
import java.util.Map;
import java.util.Set;
import millrace.api.data.Bookmark;
import millrace.api.data.TableName;
import org.jspecify.annotations.Nullable;

/**
 * The right to write a replication's tables and state. Each claim starts a new epoch, and every commit made through an
 * ownership checks that its epoch is still the newest, so a former owner can commit nothing. All is durable when a
 * method returns, except as {@link Applier#commit} says.
 */
public interface Ownership {
    Term term();

    /** The stored state as it is now. */
    Progress progress();

    void save(Bookmark bookmark);

    /** Stores these tables' phases, shapes and snapshot positions. Their counts stay as they are. */
    default void save(Map<TableName, TableProgress> tables) {
        save(tables, Map.of());
    }

    /** The same, and in one commit with it, records that some of them start over. */
    void save(Map<TableName, TableProgress> tables, Map<TableName, History.Start> starts);

    /** See {@link Progress#globalScript}. */
    void saveGlobalScript(@Nullable String location);

    void forget(Set<TableName> tables);

    /** Tells any subscribers of these tables that a user has them go on without some of their changes. */
    default void lapse(Set<TableName> tables) {}

    /** Whether users have {@link Requests}. */
    boolean isAsked();

    /** Removes the requests for these tables. */
    void takeUp(Set<TableName> tables);

    /** Forgets the position, has every copy loaded again, and removes the request for that. */
    void startOver();

    /** Up to so many of a table's changes in the quarantine, in order of their ids, which follow this one. */
    List<RefusedRows> refused(Destination destination, String afterId, int most);

    /** Takes these changes out of the quarantine. */
    void release(TableName table, List<String> ids);

    /** Whether a user has paused the replication. */
    boolean isPaused();

    /** {@link #isPaused} or {@link #isAsked}, at one look. */
    default boolean isPausedOrAsked() {
        return isPaused() || isAsked();
    }

    /** The same, and if so, tells a user who waits for the pause that nothing is being applied. */
    boolean confirmPause();

    /** Stores why the run is stopping, for {@code status} to show until the next claim. */
    void recordError(String message);

    /** Opens a connection for loading. Any thread may call this. */
    Loader loader();

    Alterer alterer();

    /**
     * Starts applying changes to these tables, which exist. From then on, other calls go between its transactions.
     *
     * @param imageBuilders how many threads may prepare rows for the target, for this applier and its siblings together
     */
    Applier applier(List<Destination> destinations, RowFetcher source, int imageBuilders);
}
