package millrace.api.source;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import millrace.api.connector.Problem;
import millrace.api.data.Bookmark;
import millrace.api.data.Position;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import org.jspecify.annotations.Nullable;

/** A source's log, and whatever the source keeps so that one replication can read it. */
public interface Log {
    /** Reads what {@link Position#toString()} wrote. */
    Position position(String stored);

    /**
     * Makes the source log exactly these tables, and keep its log.
     *
     * @param resume where an earlier run stopped, or null to begin now. It must be proved that this is the same source
     *     and that its log still reaches back to there: a gap is a fatal failure.
     * @return the bookmark to store
     */
    Bookmark open(List<Table> tables, @Nullable Bookmark resume);

    /**
     * Comes before a survey, for a source that has no catalog and knows its tables only from its log.
     *
     * @param pasts of the tables that have copies, other than those that a user has asked to be loaded again
     * @param kept of the tables that keep their later columns even if they start over, since the file may name those
     * @param applied null if the log is to be opened anew
     */
    default void recall(List<Past> pasts, List<Past> kept, @Nullable Position applied) {}

    /** Whether the log of a source that is replayed has lost a table's oldest changes, as the last survey found it. */
    default boolean lacksItsStart(Table table) {
        return false;
    }

    /** What {@link #open} would fail on, beyond the survey's problems. Changes nothing. */
    List<Problem> check(@Nullable Bookmark resume);

    /** The same for a table's snapshot that lies beyond the stored position, and that a restored source may so have lost unnoticed. */
    default List<Problem> checkSnapshot(Bookmark snapshot) {
        return List.of();
    }

    /** Whether a bookmark is known to lie in this very log. It fails on one of another kind of source. */
    default boolean holds(Bookmark bookmark) {
        return check(bookmark).isEmpty();
    }

    /** Why there is nothing to read, where the address may be wrong or the log's producer may be yet to begin. */
    default Optional<Problem> awaited() {
        return Optional.empty();
    }

    /**
     * Says what has become of each table that has a past. One that is gone, and whose last changes cannot be read, is left out.
     *
     * @param tables as a survey has just found them
     * @param applied null if the log is to be opened anew
     * @param doubt whether a stream has met a change that a survey may not show
     */
    List<Evolution> evolve(List<Table> tables, Map<TableName, Past> pasts, @Nullable Position applied, boolean doubt);

    /**
     * The table as it stood for the next stretch of the log, where its present form would lose something of the rows there. A
     * stream of it fails as {@code CHANGED} or {@code STALE} where that stretch ends. Its edits keep every row.
     *
     * @param whole what {@link #evolve} says of it. The result keeps the former name.
     * @param outgrown whether a stream has come to the end of the stretch for its past's shape
     */
    default Optional<Evolution> interim(Evolution whole, Past past, Position applied, boolean outgrown) {
        return Optional.empty();
    }

    /** What is left out of the changes that wait for a table. */
    default Omission omission(Past past, Position applied) {
        return Omission.NONE;
    }

    /** Whether a table that is gone stays in a survey until its last changes are applied. */
    default boolean drainsTables() {
        return false;
    }

    /** The name that a table has now, which a survey lacks under its former one. Empty if it has none. */
    default Optional<TableName> presentName(TableName former, Past past, Position applied) {
        return Optional.empty();
    }

    /** Whether a stream with this lineage passes over a column that was added and dropped again, and that no survey saw. */
    default boolean missesColumn(Table table, String lineage) {
        return false;
    }

    /** Starts reading after {@code from}. A replication has one such stream at a time. */
    ChangeStream follow(Position from, Map<Table, Interest> tables);

    /** The same, but all that a snapshot's position covers comes first, and ends with a commit. One log in commit order does so anyway. */
    default ChangeStream followUpTo(Position from, Map<Table, Interest> tables, Position snapshot) {
        return follow(from, tables);
    }

    /** Starts reading after a snapshot, beside any other stream. The snapshot stays readable, and can branch once. */
    ChangeStream branch(Snapshot snapshot, Map<Table, Interest> tables);

    /** A position that covers all that has been committed, and that a stream will reach even if no more is written. */
    Position end();

    /** How much log the source holds for this replication, and how far {@code applied} is behind its end. */
    Backlog backlog(@Nullable Position applied);

    /** The name of the file in which a position lies. Empty if the log has no files. */
    default String fileOf(Position position) {
        return "";
    }

    /** Removes all that {@link #open} created, ending any stream. Returns false if none of it was there. */
    boolean release();

    /**
     * The log that waits.
     *
     * @param retention in words, how long the source will keep it
     */
    record Backlog(long heldBytes, long unreadBytes, Instant sourceTime, String retention) {}

    /** One that leaves to another all that it does not override. If it has tables of its own, it overrides all that takes one. */
    interface Filter extends Log {
        Log inner();

        /** The past of the table that one of its own is made from. */
        default Past inInner(Past past) {
            return past;
        }

        @Override
        default List<Evolution> evolve(
                List<Table> tables, Map<TableName, Past> pasts, @Nullable Position applied, boolean doubt) {
            return inner().evolve(tables, pasts, applied, doubt);
        }

        @Override
        default Optional<Evolution> interim(Evolution whole, Past past, Position applied, boolean outgrown) {
            return inner().interim(whole, past, applied, outgrown);
        }

        @Override
        default ChangeStream follow(Position from, Map<Table, Interest> tables) {
            return inner().follow(from, tables);
        }

        @Override
        default ChangeStream branch(Snapshot snapshot, Map<Table, Interest> tables) {
            return inner().branch(snapshot, tables);
        }

        @Override
        default void recall(List<Past> pasts, List<Past> kept, @Nullable Position applied) {
            inner().recall(inInner(pasts), inInner(kept), applied);
        }

        private List<Past> inInner(List<Past> pasts) {
            return pasts.stream().map(this::inInner).toList();
        }

        @Override
        default List<Problem> checkSnapshot(Bookmark snapshot) {
            return inner().checkSnapshot(snapshot);
        }

        @Override
        default boolean lacksItsStart(Table table) {
            return inner().lacksItsStart(table.origin());
        }

        @Override
        default boolean missesColumn(Table table, String lineage) {
            return inner().missesColumn(table.origin(), lineage);
        }

        @Override
        default Optional<TableName> presentName(TableName former, Past past, Position applied) {
            return inner().presentName(former, inInner(past), applied);
        }

        @Override
        default Omission omission(Past past, Position applied) {
            return inner().omission(inInner(past), applied);
        }

        @Override
        default Position position(String stored) {
            return inner().position(stored);
        }

        @Override
        default List<Problem> check(@Nullable Bookmark resume) {
            return inner().check(resume);
        }

        @Override
        default boolean holds(Bookmark bookmark) {
            return inner().holds(bookmark);
        }

        @Override
        default Optional<Problem> awaited() {
            return inner().awaited();
        }

        @Override
        default boolean drainsTables() {
            return inner().drainsTables();
        }

        @Override
        default Position end() {
            return inner().end();
        }

        @Override
        default Backlog backlog(@Nullable Position applied) {
            return inner().backlog(applied);
        }

        @Override
        default String fileOf(Position position) {
            return inner().fileOf(position);
        }

        @Override
        default boolean release() {
            return inner().release();
        }
    }
}
