package millrace.engine.setup;

import java.util.List;
import java.util.stream.Stream;
import millrace.api.connector.Problem;
import millrace.api.data.Bookmark;
import millrace.api.data.Position;
import millrace.api.source.Log;
import millrace.api.target.Progress;
import org.jspecify.annotations.Nullable;

/** Proves that a source's log still goes on from what its copies hold. */
public final class Continuity {
    private Continuity() {}

    /** A table that was loaded beyond the stored position holds more than that says. */
    public static List<Problem> problems(Log log, @Nullable Progress progress) {
        Bookmark bookmark = progress == null ? null : progress.bookmark();
        List<Problem> problems = log.check(bookmark);
        if (progress == null || bookmark == null || !problems.isEmpty()) {
            return problems;
        }
        Position applied = log.position(bookmark.position());
        return progress.tables().values().stream()
                .filter(Lookback::hasItsRows)
                .flatMap(state -> Stream.ofNullable(state.since()))
                .distinct()
                .map(log::position)
                .filter(snapshot -> !applied.covers(snapshot))
                .reduce((one, other) -> one.covers(other) ? one : other)
                .map(latest -> log.checkSnapshot(new Bookmark(bookmark.origin(), latest.stored())))
                .orElse(List.of());
    }
}
