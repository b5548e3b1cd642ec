package millrace.api.target;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import millrace.api.data.Census;
import millrace.api.data.Position;
import millrace.api.data.Row;
import millrace.api.sync.SyncTables;
import org.jspecify.annotations.Nullable;

/**
 * A database to copy to, opened for one named replication. It stores all of that replication's state. One thread at a
 * time calls it, and every failure is a {@code ReplicationException}.
 */
public interface Target extends AutoCloseable {
    /** Names the database itself, by whichever address it was reached. */
    String identity();

    Pace pace();

    /** What is stored for this replication, or null if it has never run here. Changes nothing. */
    @Nullable
    Progress progress();

    /** Where these tables would go, what is there, and what would stop a run. Changes nothing. */
    Inspection inspect(List<Mapping> mappings);

    /** Whether a table that {@link #inspect} does not find may only be hidden from the user, with no way to tell. */
    default boolean mayHideTables() {
        return false;
    }

    /** Whether the table exists and holds a row. */
    boolean holdsRows(Destination destination);

    /** The tables that other replications write here, as far as their stored states tell. */
    default List<Neighbour> neighbours() {
        return List.of();
    }

    /** Reads the catalog and the sessions for a table that exists. Changes nothing. */
    Examination examine(Destination destination);

    /** Counts the rows of a table that exists by its key. Empty if that would take too long. */
    Optional<Census> census(Destination destination);

    /** Asks that nothing more be applied, now or by a later run. The replication need not have run yet. */
    void pause();

    /** Ends a pause, and makes compensation of every table count as catch-up until this position. */
    void resume(Position catchUpUntil);

    /** Becomes the replication's one writer until this target closes, or returns null if another process is. */
    @Nullable
    Ownership claim();

    /** Writes beside the owner, for as long as its term lasts. The commits of its appliers leave the position alone. */
    Ownership assist(Term term);

    /** Stores requests for the owner, or for the next one. */
    void ask(Requests requests);

    /** A view of the tables that the latest {@link #inspect} found. The replication has to have run. */
    CopyView view();

    /** Hands over the newest rows of a base aggregate that the latest {@link #inspect} found. */
    void newestTotals(Destination destination, Consumer<Row> rows);

    /** The oldest changes in the quarantine, up to so many. */
    List<Refusal> quarantined(int most);

    /** Empties the quarantine, and returns how many changes it held. */
    long discardQuarantined();

    /** For the tables that the latest {@link #inspect} found. */
    Successor successor();

    /** What a two-way replication keeps here. */
    SyncTables sync();

    /** Fences off any writer, runs {@code release} with the replication's id, and then forgets the replication. */
    void drop(Consumer<String> release);

    /** Ends all work at once, undoing what is uncommitted. Any thread may call this. */
    @Override
    void close();
}
