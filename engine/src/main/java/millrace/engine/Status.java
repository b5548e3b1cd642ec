package millrace.engine;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Bookmark;
import millrace.api.data.Position;
import millrace.api.source.Log;
import millrace.api.target.Outcome;
import millrace.api.target.Pause;
import millrace.api.target.Progress;
import millrace.api.target.TableProgress.Phase;
import millrace.engine.connect.Endpoints;
import millrace.engine.connect.KeptEnds;
import org.jspecify.annotations.Nullable;

/**
 * A replication as its two databases show it.
 *
 * @param progress null if it has never run, or if the target could not be asked
 * @param position the stored one, or null if there is none or it is not known
 * @param lag how long ago the copy was last known to be current, or null if that is not known
 * @param backlog null if the source could not be asked
 * @param error why the last run stopped, or why a database could not be asked
 */
public record Status(
        State state,
        @Nullable Progress progress,
        @Nullable String position,
        @Nullable Duration lag,
        Log.@Nullable Backlog backlog,
        @Nullable String error) {

    /** What the replication is doing. */
    public enum State {
        STOPPED,
        /** Until this is over, the target may show a state that the source was never in. */
        LOADING,
        RUNNING,
        /** Nothing is applied until it is resumed, whether or not a process runs. */
        PAUSED,
        /** The target could not be asked. */
        UNKNOWN
    }

    /** Tells what it can, whichever database is out of reach. */
    public static Status of(Endpoints endpoints) {
        try (KeptEnds ends = new KeptEnds(endpoints)) {
            return of(ends);
        }
    }

    /** The same, for one who asks again and again. After a failure it connects anew. */
    public static Status of(KeptEnds ends) {
        Progress progress;
        try {
            progress = ends.target().progress();
        } catch (ReplicationException e) {
            ends.close();
            return new Status(State.UNKNOWN, null, null, null, null, e.getMessage());
        }
        if (progress == null) {
            return new Status(State.STOPPED, null, null, null, null, null);
        }
        Bookmark bookmark = progress.bookmark();
        try {
            Log log = ends.source().log(progress.id());
            Position applied = bookmark == null ? null : log.position(bookmark.position());
            Log.Backlog backlog = log.backlog(applied);
            boolean consistent = applied != null && isConsistentAt(applied, progress, log);
            return new Status(
                    state(progress, consistent),
                    progress,
                    applied == null ? null : applied.brief(),
                    consistent ? lag(progress, backlog) : null,
                    backlog,
                    progress.error());
        } catch (ReplicationException e) {
            ends.close();
            return new Status(
                    state(progress, !progress.isLoading()),
                    progress,
                    bookmark == null ? null : bookmark.shown(),
                    null,
                    null,
                    e.getMessage());
        }
    }

    public long parallelUnits() {
        Outcome.Count count = outcomes().get(Outcome.PARALLEL);
        return count == null ? 0 : count.units();
    }

    /** Each reason for which units have fallen back. */
    public Map<Outcome, Outcome.Count> fallbacks() {
        Map<Outcome, Outcome.Count> fallbacks = new TreeMap<>(outcomes());
        fallbacks.remove(Outcome.PARALLEL);
        fallbacks.values().removeIf(count -> count.units() == 0);
        return fallbacks;
    }

    public long unitsThatFellBack() {
        return fallbacks().values().stream().mapToLong(Outcome.Count::units).sum();
    }

    private Map<Outcome, Outcome.Count> outcomes() {
        return progress == null ? Map.of() : progress.outcomes();
    }

    /** Whether every table is loaded, other than those that are left out for now, and the log has been applied past each one's snapshot. */
    static boolean isConsistentAt(Position applied, Progress progress, Log log) {
        return progress.tables().values().stream()
                .allMatch(table -> table.phase() == Phase.BLOCKED
                        || table.phase() == Phase.DROPPED
                        || table.phase().isReload()
                        || (table.phase() == Phase.FOLLOWING
                                && applied.covers(log.position(requireNonNull(table.since())))));
    }

    private static State state(Progress progress, boolean loaded) {
        if (progress.pause() == Pause.HELD || (progress.pause() == Pause.ASKED && !progress.running())) {
            return State.PAUSED;
        }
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
