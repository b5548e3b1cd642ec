package millrace.engine.share;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One replication's part of its process: a fraction of the memory for rows, and turns at writing. */
public final class Share {
    /** For one that has the process to itself, and so never waits. */
    public static final Share WHOLE = new Share(1, 1, null);

    /** Writing is mostly waiting for a target, so there are more turns at once than processors. */
    private static final int TURNS_FOR_EACH_PROCESSOR = 4;

    /** Up to this many replications each get all the connections and threads that they ask for. */
    private static final int FULLY_STAFFED = 4;

    /** Each has buffers and stacks outside its slice, and this many have as much again as all the slices. */
    private static final double CROWD = 15;

    private final double fraction;
    private final double memory;
    private final Turns.@Nullable Seat seat;

    private Share(double fraction, double memory, Turns.@Nullable Seat seat) {
        this.fraction = fraction;
        this.memory = memory;
        this.seat = seat;
    }

    /** One for each of a process's replications. */
    public static List<Share> divide(List<Priority> priorities) {
        if (priorities.size() == 1) {
            return List.of(WHOLE);
        }
        double total = priorities.stream().mapToInt(priority -> priority.weight).sum();
        Turns turns =
                new Turns(TURNS_FOR_EACH_PROCESSOR * Runtime.getRuntime().availableProcessors(), System::nanoTime);
        return priorities.stream()
                .map(priority -> new Share(
                        priority.weight / total,
                        priority.weight / total / (1 + priorities.size() / CROWD),
                        turns.seat(priority)))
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

    /** Waits for a turn, and writes. Only one with a {@code backlog} holds back those of lower priority. */
    public void write(boolean backlog, Runnable work) {
        if (seat == null) {
            work.run();
        } else {
            seat.during(backlog, work);
        }
    }
}
