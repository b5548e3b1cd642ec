package millrace.engine.share;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One replication's part of its process: a fraction of the memory for rows, and turns at writing. */
public final class Share {
    /** For one that has the process to itself, and so never waits. */
    public static final Share WHOLE = new Share(1, null);

    /** Writing is mostly waiting for a target, so there are more turns at once than processors. */
    private static final int TURNS_FOR_EACH_PROCESSOR = 4;

    private static final int FULL_LOADS = 4;

    private final double fraction;
    private final Turns.@Nullable Seat seat;

    private Share(double fraction, Turns.@Nullable Seat seat) {
        this.fraction = fraction;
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
                .map(priority -> new Share(priority.weight / total, turns.seat(priority)))
                .toList();
    }

    /** Its slice of what a replication would take by itself. */
    public long of(long whole) {
        return Math.max(1, (long) (whole * fraction));
    }

    /** How many of the connections that it wants for a load it may have. A few replications each get them all. */
    public int connections(int wanted) {
        return (int) Math.min(wanted, of((long) wanted * FULL_LOADS));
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
