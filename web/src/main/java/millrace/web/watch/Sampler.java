package millrace.web.watch;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import millrace.engine.threads.Threads;
import org.jspecify.annotations.Nullable;

/**
 * Takes one replication's readings. However many ask, one reading at a time is under way, on a thread of its own. So a database that
 * does not answer holds up no request for long.
 */
final class Sampler {
    /** A reading that takes this long says more than the one before it. */
    private static final Duration SILENCE = Duration.ofSeconds(10);

    private static final Duration KEEP_CONNECTED = Duration.ofSeconds(5);

    private final Subject subject;
    private final Trend trend;
    private final Semaphore turns;

    private CompletableFuture<?> work = CompletableFuture.completedFuture(true);
    private long beganNanos;
    private volatile boolean connected;
    private volatile long followedNanos = System.nanoTime() - KEEP_CONNECTED.toNanos();
    private volatile @Nullable Reading latest;

    /** The turns keep a process's many replications from all connecting at once. */
    Sampler(Subject subject, Trend trend, Semaphore turns) {
        this.subject = subject;
        this.trend = trend;
        this.turns = turns;
    }

    /** Completes once there is a reading no older than this. */
    synchronized CompletableFuture<?> freshen(Duration age) {
        if (work.isDone() && (latest == null || hasPassed(age, beganNanos))) {
            beganNanos = System.nanoTime();
            work = CompletableFuture.runAsync(this::read, Threads.ON_DEMAND);
        }
        return work;
    }

    /** Says that readings will be wanted every second, for which it pays to stay connected. */
    void follow() {
        followedNanos = System.nanoTime();
    }

    synchronized Reading latest() {
        Reading reading = latest;
        return reading == null || (!work.isDone() && hasPassed(SILENCE, beganNanos))
                ? Reading.unknown("the source or the target has not answered yet")
                : reading;
    }

    /** Closes the connections, unless someone still follows. */
    synchronized void tidy() {
        if (connected && work.isDone() && !isFollowed()) {
            connected = false;
            subject.release();
        }
    }

    /** Does not wait for a reading that is under way. */
    synchronized void close() {
        work = work.whenComplete((result, failure) -> subject.release());
    }

    private void read() {
        // Those that have the turns may hang.
        boolean inTurn = Threads.await(() -> turns.tryAcquire(1, TimeUnit.SECONDS));
        Reading reading;
        try {
            reading = subject.read();
        } catch (RuntimeException e) {
            reading = Reading.unknown(subject.censor(e.toString()));
        } finally {
            connected = isFollowed() && subject.outline().ofServers();
            if (inTurn) {
                turns.release();
            }
        }
        trend.add(
                Instant.now(),
                Reading.lagSeconds(reading.status()),
                reading.total(counts -> counts.changes().total()));
        latest = reading;
        if (!connected) {
            subject.release();
        }
    }

    private boolean isFollowed() {
        return !hasPassed(KEEP_CONNECTED, followedNanos);
    }

    private static boolean hasPassed(Duration time, long sinceNanos) {
        return System.nanoTime() - sinceNanos >= time.toNanos();
    }
}
