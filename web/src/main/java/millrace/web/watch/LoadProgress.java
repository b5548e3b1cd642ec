package millrace.web.watch;

import org.jspecify.annotations.Nullable;

/**
 * How far a load has come.
 *
 * @param secondsLeft at the pace so far. Null before the first row, and once the estimate has proved too low.
 */
public record LoadProgress(
        long rows, long estimatedRows, @Nullable Long secondsLeft) {
    static LoadProgress of(long rows, long estimatedRows, double seconds) {
        return new LoadProgress(
                rows,
                Math.max(rows, estimatedRows),
                rows == 0 || rows > estimatedRows ? null : (long) Math.ceil(seconds * (estimatedRows - rows) / rows));
    }

    /** With one that runs beside it. */
    LoadProgress plus(LoadProgress other) {
        return new LoadProgress(
                rows + other.rows,
                estimatedRows + other.estimatedRows,
                secondsLeft == null || other.secondsLeft == null ? null : Math.max(secondsLeft, other.secondsLeft));
    }
}
