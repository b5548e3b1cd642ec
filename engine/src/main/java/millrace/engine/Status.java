package millrace.engine;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Bookmark;
import millrace.api.data.Position;
import millrace.api.source.Log;
import millrace.api.source.Source;
import millrace.api.target.Progress;
import millrace.api.target.TableProgress.Phase;
import millrace.api.target.Target;
import org.jspecify.annotations.Nullable;

/**
 * A replication as its two databases show it.
 *
 * @param progress null if it has never run, or if the target could not be asked
 * @param lag how long ago the copy was last known to be current, or null if that is not known
 * @param backlog null if the source could not be asked
 * @param error why the last run stopped, or why a database could not be asked
 */
public record Status(
        State state,
        @Nullable Progress progress,
        @Nullable Duration lag,
        Log.@Nullable Backlog backlog,
        @Nullable String error) {

    /** What the replication is doing. */
    public enum State {
        STOPPED,
        /** Until this is over, the target may show a state that the source was never in. */
        LOADING,
        RUNNING,
        /** The target could not be asked. */
        UNKNOWN
    }

    /** Tells what it can, whichever database is out of reach. */
    public static Status of(Endpoints endpoints) {
        Progress progress;
        try (Target target = endpoints.target().get()) {
            progress = target.progress();
        } catch (ReplicationException e) {
            return new Status(State.UNKNOWN, null, null, null, e.getMessage());
        }
        if (progress == null) {
            return new Status(State.STOPPED, null, null, null, null);
        }
        try (Source source = endpoints.source().get()) {
            Log log = source.log(progress.id());
            Bookmark bookmark = progress.bookmark();
            Position applied = bookmark == null ? null : log.position(bookmark.position());
            Log.Backlog backlog = log.backlog(applied);
            boolean consistent = applied != null && isConsistentAt(applied, progress, log);
            return new Status(
                    state(progress, consistent),
                    progress,
                    consistent ? lag(progress, backlog) : null,
                    backlog,
                    progress.error());
        } catch (ReplicationException e) {
            boolean loaded = progress.tables().values().stream()
                    .noneMatch(table -> table.phase() == Phase.LOADING || table.phase() == Phase.INDEXING);
            return new Status(state(progress, loaded), progress, null, null, e.getMessage());
        }
    }

    /** Whether every table is loaded, and the log has been applied past each one's snapshot. */
    static boolean isConsistentAt(Position applied, Progress progress, Log log) {
        return progress.tables().values().stream()
                .allMatch(table -> table.phase() == Phase.BLOCKED
                        || (table.phase() == Phase.FOLLOWING
                                && applied.covers(log.position(requireNonNull(table.since())))));
    }

    private static State state(Progress progress, boolean loaded) {
        return !progress.running() ? State.STOPPED : loaded ? State.RUNNING : State.LOADING;
    }

    private static @Nullable Duration lag(Progress progress, Log.Backlog backlog) {
        Instant currentAsOf = progress.currentAsOf();
        if (backlog.unreadBytes() == 0) {
            return Duration.ZERO;
        }
        return currentAsOf == null
                ? null
                : Collections.max(List.of(Duration.ZERO, Duration.between(currentAsOf, backlog.sourceTime())));
    }
}
