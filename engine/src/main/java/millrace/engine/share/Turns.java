package millrace.engine.share;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides whose turn it is, a bounded number at once. Each seat has a clock that runs during its turns, the slower the higher its
 * priority. The seat whose clock is earliest goes first, and none may pass the clock of a higher one that has a backlog. So seats that
 * compete work for times in proportion to their weights. A seat's own turns begin in the order in which it asked.
 *
 * <p>A turn may be waiting for a lock that another replication's open transaction holds. So one that lasts long stops counting against
 * the bound, and its clock runs on meanwhile. That can put a clock far ahead, so a turn that has waited long goes first whatever they say.
 *
 * <p>It has no threads, and one at a time calls it.
 */
final class Turns {
    /** Longer than a turn takes on a machine that is only busy, where more of them would not help. */
    private static final long LEASE_NANOS = Duration.ofSeconds(5).toNanos();

    private static final long LONGEST_WAIT_NANOS = Duration.ofSeconds(5).toNanos();

    /** A seat still competes for this long after a turn, while it builds its next unit. */
    private static final long LINGER_NANOS = Duration.ofMillis(100).toNanos();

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

    Seat seat(Priority priority) {
        Seat seat = new Seat(priority.weight, time.getAsLong() - LINGER_NANOS);
        seats.add(seat);
        return seat;
    }

    /** One replication's place. */
    static final class Seat {
        private final int weight;
        private long clock;
        private long leftAt;
        private int turns;
        private boolean backlog;

        private Seat(int weight, long leftAt) {
            this.weight = weight;
            this.leftAt = leftAt;
        }

        private boolean competes(long now) {
            return turns > 0 || now - leftAt < LINGER_NANOS;
        }
    }

    /** One piece of work. */
    static final class Turn {
        private final Seat seat;
        private final Consumer<Turn> begin;

        /** When it was asked for, and then when it began. */
        private long since;

        private Turn(Seat seat, Consumer<Turn> begin, long since) {
            this.seat = seat;
            this.begin = begin;
            this.since = since;
        }
    }

    /** {@code begin} is called by the {@link #grant} that gives it its turn. */
    Turn ask(Seat seat, boolean backlog, Consumer<Turn> begin) {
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
        Turn turn = new Turn(seat, begin, now);
        waiting.add(turn);
        return turn;
    }

    /** Begins the turns that are due. Returns whether others still wait, for which time alone may make room. */
    boolean grant() {
        long now = time.getAsLong();
        long counted =
                running.stream().filter(turn -> now - turn.since < LEASE_NANOS).count();
        for (; counted < most && !waiting.isEmpty(); counted++) {
            Turn turn = next(now);
            if (turn == null) {
                break;
            }
            waiting.remove(turn);
            turn.since = now;
            running.add(turn);
            turn.begin.accept(turn);
        }
        return !waiting.isEmpty();
    }

    void end(Turn turn) {
        Seat seat = turn.seat;
        seat.leftAt = time.getAsLong();
        seat.turns--;
        waiting.remove(turn);
        if (running.remove(turn)) {
            seat.clock += (seat.leftAt - turn.since) / seat.weight;
        }
    }

    private @Nullable Turn next(long now) {
        if (now - waiting.get(0).since >= LONGEST_WAIT_NANOS) {
            return waiting.get(0);
        }
        Turn earliest = null;
        for (Turn turn : waiting) {
            if ((earliest == null || turn.seat.clock < earliest.seat.clock) && !isHeldBack(turn.seat, now)) {
                earliest = turn;
            }
        }
        return earliest;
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
                        .mapToLong(turn -> (now - turn.since) / seat.weight)
                        .sum();
    }
}
