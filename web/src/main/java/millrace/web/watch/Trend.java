package millrace.web.watch;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lag and throughput over the last quarter of an hour. */
public final class Trend {
    private static final Duration SPAN = Duration.ofMinutes(15);
    private static final int MOST_POINTS = 2_000;

    private final Deque<Point> points = new ArrayDeque<>();
    private @Nullable Long lastChanges;

    /** What is not known is null, and leaves a gap in the plot. */
    public record Point(
            Instant time,
            @Nullable Double lagSeconds,
            @Nullable Double changesPerSecond) {}

    /** The changes are all that were ever applied. They fall when a replication starts over. */
    synchronized void add(Instant time, @Nullable Double lagSeconds, @Nullable Long changes) {
        // The clock may have been set back.
        if (points.removeIf(point -> point.time().toEpochMilli() >= time.toEpochMilli())) {
            lastChanges = null;
        }
        Point last = points.peekLast();
        Double rate = null;
        if (last != null && changes != null && lastChanges != null && changes >= lastChanges) {
            rate = Math.rint((changes - lastChanges)
                            * 1e4
                            / (time.toEpochMilli() - last.time().toEpochMilli()))
                    / 10;
        }
        lastChanges = changes;
        points.add(new Point(time, lagSeconds, rate));
        while (points.size() > MOST_POINTS || points.getFirst().time().isBefore(time.minus(SPAN))) {
            points.removeFirst();
        }
    }

    public synchronized List<Point> points() {
        return List.copyOf(points);
    }

    public synchronized @Nullable Double changesPerSecond() {
        return points.isEmpty() ? null : points.getLast().changesPerSecond();
    }
}
