package millrace.api.target;

import java.util.List;
import java.util.Map;
import java.util.Set;
import millrace.api.data.Bookmark;
import millrace.api.data.Row;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import org.jspecify.annotations.Nullable;

/**
 * The right to write a replication's tables and state. Each claim starts a new epoch, and every commit made through an
 * ownership checks that its epoch is still the newest, so a former owner can commit nothing. All is durable when a
 * method returns, except as {@link Applier#commit} says.
 */
public interface Ownership {
    /** The stored state as of the claim. */
    Progress progress();

    void save(Bookmark bookmark);

    /** Stores these tables' phases, shapes and snapshot positions. Their counts stay as they are. */
    void save(Map<TableName, TableProgress> tables);

    void forget(Set<TableName> tables);

    /** Stores why the run is stopping, for {@code status} to show until the next claim. */
    void recordError(String message);

    /** Opens a connection for loading. Any thread may call this. */
    Loader loader();

    /** Starts applying changes to these tables, which exist. From then on, other writes go between its transactions. */
    Applier applier(List<Destination> destinations, RowFetcher source);

    /** Gets the values that the log left out of a row that has to be inserted. */
    @FunctionalInterface
    interface RowFetcher {
        @Nullable
        Row fetch(Table table, Row identity);
    }
}
