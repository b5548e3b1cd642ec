package millrace.web.watch;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import millrace.api.connector.Daemons;
import millrace.engine.threads.Threads;

/** A process's replications. It reads each as often as someone looks, and otherwise just often enough for its plots to have a past. */
public final class Fleet implements AutoCloseable {
    private static final Duration FOLLOWED = Duration.ofMillis(800);
    private static final Duration LISTED = Duration.ofSeconds(3);
    private static final Duration UNSEEN = Duration.ofMinutes(1);
    private static final Duration PATIENCE = Duration.ofSeconds(3);
    private static final int READINGS_AT_ONCE = 4;

    private final List<Watched> all = new CopyOnWriteArrayList<>();
    private final Semaphore turns = new Semaphore(READINGS_AT_ONCE);
    private final ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor(Daemons.named("watch"));

    public Fleet() {
        Future<?> unused =
                clock.scheduleWithFixedDelay(this::tick, UNSEEN.toSeconds(), UNSEEN.toSeconds(), TimeUnit.SECONDS);
    }

    /** The replication has to report to the result's activity. */
    public synchronized Watched add(Subject subject) {
        Watched watched = new Watched(all.size() + 1, subject, turns);
        all.add(watched);
        return watched;
    }

    /** Reads nothing. */
    public List<Watched> all() {
        return List.copyOf(all);
    }

    /** Each with a recent reading, as far as its databases answer in time. */
    public List<Watched> survey() {
        List<Watched> surveyed = all();
        Threads.ends(
                CompletableFuture.allOf(surveyed.stream()
                        .map(watched -> watched.sampler.freshen(LISTED))
                        .toArray(CompletableFuture<?>[]::new)),
                PATIENCE);
        return surveyed;
    }

    /** Gives it a reading of this second, if its databases answer in time. */
    public void follow(Watched watched) {
        watched.sampler.follow();
        Threads.ends(watched.sampler.freshen(watched.outline.ofServers() ? FOLLOWED : LISTED), PATIENCE);
    }

    private void tick() {
        for (Watched watched : all) {
            watched.sampler.tidy();
            if (watched.outline.ofServers() && !watched.outline.cyclic()) {
                Future<?> unused = watched.sampler.freshen(UNSEEN.dividedBy(2));
            }
        }
    }

    @Override
    public void close() {
        clock.shutdownNow();
        all.forEach(watched -> watched.sampler.close());
    }
}
