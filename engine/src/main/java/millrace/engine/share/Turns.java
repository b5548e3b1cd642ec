package millrace.engine.share;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import millrace.engine.threads.Threads;

/**
 * Gives out turns at writing, a bounded number at once. Each seat has a clock that runs while it writes, the slower the higher its
 * priority. The seat whose clock is earliest goes first, and none may pass the clock of a higher one that has a backlog. So seats that
 * compete write for times in proportion to their weights, and each gets on.
 *
 * <p>A turn may be waiting for a lock that another replication's open transaction holds. So one that lasts long stops counting against
 * the bound, and its clock runs on meanwhile.
 */
final class Turns {
    private static final long LEASE_NANOS = Duration.ofSeconds(1).toNanos();

    /** A seat still competes for this long after a turn, while it builds its next unit. */
    private static final long LINGER_NANOS = Duration.ofMillis(100).toNanos();

    private static final long LOOK_AGAIN_MILLIS = 10;

    private final int most;
    private final LongSupplier time;
    private final List<Seat> seats = new ArrayList<>();
    private final List<Turn> waiting = new ArrayList<>();
    private final List<Turn> running = new ArrayList<>();

    /** {@code time} is in nanoseconds. */
    Turns(int most, LongSupplier time) {
        this.most = most;
        this.time = time;
    }

    synchronized Seat seat(Priority priority) {
        Seat seat = new Seat(priority.weight, time.getAsLong() - LINGER_NANOS);
        seats.add(seat);
        return seat;
    }

    /** One replication's place. */
    final class Seat {
        private final int weight;
        private long clock;
        private long leftAt;
        private int turns;
        private boolean backlog;

        private Seat(int weight, long leftAt) {
            this.weight = weight;
            this.leftAt = leftAt;
        }

        void during(boolean behind, Runnable work) {
            Turn turn = ask(this, behind);
            try {
                Threads.await(() -> await(turn));
                work.run();
            } finally {
                end(turn);
            }
        }

        private boolean competes(long now) {
            return turns > 0 || now - leftAt < LINGER_NANOS;
        }
    }

    /** One piece of writing. */
    static final class Turn {
        private final Seat seat;
        private long began;

        private Turn(Seat seat) {
            this.seat = seat;
        }
    }

    synchronized Turn ask(Seat seat, boolean backlog) {
        long now = time.getAsLong();
        if (!seat.competes(now)) {
            // Time that it let pass is neither saved up nor owed.
            seat.clock = seats.stream()
                    .filter(other -> other.competes(now))
                    .mapToLong(other -> clockOf(other, now))
                    .min()
                    .orElse(0);
        }
        seat.turns++;
        seat.backlog = backlog;
        Turn turn = new Turn(seat);
        waiting.add(turn);
        return turn;
    }

    /** Returns false if it has to wait. */
    synchronized boolean begin(Turn turn) {
        long now = time.getAsLong();
        long free = most
                - running.stream()
                        .filter(other -> now - other.began < LEASE_NANOS)
                        .count();
        long earlier = waiting.stream()
                .filter(other -> other.seat.clock < turn.seat.clock && !isHeldBack(other.seat, now))
                .count();
        if (earlier >= free || isHeldBack(turn.seat, now)) {
            return false;
        }
        waiting.remove(turn);
        turn.began = now;
        running.add(turn);
        return true;
    }

    synchronized void end(Turn turn) {
        Seat seat = turn.seat;
        seat.leftAt = time.getAsLong();
        seat.turns--;
        waiting.remove(turn);
        if (running.remove(turn)) {
            seat.clock += (seat.leftAt - turn.began) / seat.weight;
        }
        notifyAll();
    }

    private synchronized boolean await(Turn turn) throws InterruptedException {
        while (!begin(turn)) {
            wait(LOOK_AGAIN_MILLIS);
        }
        return true;
    }

    private boolean isHeldBack(Seat seat, long now) {
        return seats.stream()
                .anyMatch(other -> other.weight > seat.weight
                        && other.backlog
                        && other.competes(now)
                        && clockOf(other, now) < seat.clock);
    }

    private long clockOf(Seat seat, long now) {
        return seat.clock
                + running.stream()
                        .filter(turn -> turn.seat.equals(seat))
                        .mapToLong(turn -> (now - turn.began) / seat.weight)
                        .sum();
    }
}
