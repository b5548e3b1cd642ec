package millrace.engine.share;

import java.util.List;
import java.util.concurrent.Executor;
import millrace.engine.threads.Threads;
import org.jspecify.annotations.Nullable;

/** One replication's part of its process: a fraction of the memory for rows, and turns on the threads that all share. */
public final class Share {
    /** For one that has the process to itself, and so never waits. */
    public static final Share WHOLE = new Share(1, 1, null);

    /** Writing is mostly waiting for a target, so there are more turns at once than processors. */
    private static final int TURNS_FOR_EACH_PROCESSOR = 4;

    private static final int WATCHERS = 2;

    /** Up to this many replications each get all the connections and threads that they ask for. */
    private static final int FULLY_STAFFED = 4;

    /** Each has buffers and stacks outside its slice, and this many have as much again as all the slices. */
    private static final double CROWD = 15;

    private final double fraction;
    private final double memory;
    private final @Nullable Places places;

    /** All of a process's replications have one seat for their watches, so those go in the order in which they fall due. */
    private record Places(Pool writers, Turns.Seat seat, Executor watchers) {}

    private Share(double fraction, double memory, @Nullable Places places) {
        this.fraction = fraction;
        this.memory = memory;
        this.places = places;
    }

    /** One for each of a process's replications. */
    public static List<Share> divide(List<Priority> priorities) {
        if (priorities.size() == 1) {
            return List.of(WHOLE);
        }
        double total = priorities.stream().mapToInt(priority -> priority.weight).sum();
        Pool writers = new Pool(
                "write", TURNS_FOR_EACH_PROCESSOR * Runtime.getRuntime().availableProcessors(), System::nanoTime);
        Pool watchers = new Pool("watch", WATCHERS, System::nanoTime);
        Turns.Seat watches = watchers.seat(Priority.NORMAL);
        return priorities.stream()
                .map(priority -> new Share(
                        priority.weight / total,
                        priority.weight / total / (1 + priorities.size() / CROWD),
                        new Places(writers, writers.seat(priority), look -> watchers.start(watches, false, look))))
                .toList();
    }

    /** Its slice of the bytes that a replication would take by itself. */
    public long memory(long whole) {
        return (long) (whole * memory);
    }

    /** How many of the connections or threads that it wants for one job it may have. */
    public int workers(int wanted) {
        return (int) Math.max(1, Math.min(wanted, wanted * FULLY_STAFFED * fraction));
    }

    /** Waits for a turn, and writes on this thread. Only one with a {@code backlog} holds back those of lower priority. */
    public void write(boolean backlog, Runnable work) {
        if (places == null) {
            work.run();
        } else {
            places.writers().run(places.seat(), backlog, work);
        }
    }

    /** The same on one of the pool's threads, in the order in which the work is handed in. */
    public Executor writers(boolean backlog) {
        return places == null ? Threads.ON_DEMAND : work -> places.writers().start(places.seat(), backlog, work);
    }

    /** For looks at a catalog, which should not wait for anyone's backlog. */
    public Executor watchers() {
        return places == null ? Threads.ON_DEMAND : places.watchers();
    }
}
