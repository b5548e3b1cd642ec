package millrace.api.source;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Bookmark;
import millrace.api.data.Position;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import org.jspecify.annotations.Nullable;

/** The log of a source that has none, or whose log is not wanted. It has one position, and nothing ever comes after it. */
public record StillLog(BiFunction<List<Table>, Map<TableName, Past>, List<Evolution>> evolver, Runnable releaser)
        implements Log {
    /** The one position. */
    public enum Always implements Position {
        NOW;

        @Override
        public boolean covers(Position other) {
            return true;
        }

        @Override
        public String toString() {
            return "no log";
        }
    }

    /** Stands in for a real log, which only compares definitions, and removes what it holds from a time when it was followed. */
    public static Log inPlaceOf(Log real) {
        return new StillLog((tables, pasts) -> real.evolve(tables, pasts, null, false), real::release);
    }

    /** Whether a copy with this bookmark follows no log. */
    public static boolean isOwn(Bookmark bookmark) {
        return bookmark.position().equals(Always.NOW.toString());
    }

    @Override
    public Position position(String stored) {
        return Always.NOW;
    }

    @Override
    public Bookmark open(List<Table> tables, @Nullable Bookmark resume) {
        Problem.stopAtAny(check(resume));
        if (resume == null) {
            release();
        }
        return new Bookmark("jdbc", Always.NOW.toString());
    }

    @Override
    public List<Problem> check(@Nullable Bookmark resume) {
        return resume == null || isOwn(resume)
                ? List.of()
                : List.of(new Problem(
                        null,
                        "this copy follows a log, and a jdbc: source or `mode: refresh` has none",
                        "put the address or the mode back, or give up the log and " + Problem.RELOAD_ALL));
    }

    @Override
    public List<Evolution> evolve(
            List<Table> tables, Map<TableName, Past> pasts, @Nullable Position applied, boolean doubt) {
        Map<TableName, Past> unplaced = new HashMap<>();
        pasts.forEach((table, past) -> unplaced.put(table, new Past(past.shape(), "", null)));
        return evolver.apply(tables, unplaced).stream()
                .map(evolution -> new Evolution(
                        evolution.former(),
                        evolution.table(),
                        evolution.edits(),
                        evolution.edits().isEmpty() ? null : "the source has no log",
                        "",
                        false))
                .toList();
    }

    @Override
    public ChangeStream branch(Snapshot snapshot, Map<Table, Interest> tables) {
        return follow(snapshot.position(), tables);
    }

    @Override
    public ChangeStream follow(Position from, Map<Table, Interest> tables) {
        throw ReplicationException.stop(
                new Problem(null, "the source has no log to follow", "name it by its engine's own kind of address"));
    }

    @Override
    public Position end() {
        return Always.NOW;
    }

    @Override
    public Backlog backlog(@Nullable Position applied) {
        return new Backlog(0, 0, Instant.now(), "for no time, since its tables are only loaded");
    }

    @Override
    public boolean release() {
        releaser.run();
        return true;
    }
}
