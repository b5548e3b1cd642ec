package millrace.engine.share;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TurnsTest {
    private static final long STEP = Duration.ofMillis(1).toNanos();

    private final Set<Turns.Turn> begun = new HashSet<>();
    private long now;

    @Test
    void seatsWithBacklogsWriteInProportionAndNoneStarves() {
        for (int seed = 0; seed < 6; seed++) {
            long[] written =
                    compete(1 + seed % 3, new Random(seed), Priority.HIGH, Priority.NORMAL, Priority.LOW, Priority.LOW);
            assertThat((double) written[0] / written[2]).isBetween(3.0, 5.0);
            assertThat((double) written[1] / written[3]).isBetween(1.5, 2.6);
        }
    }

    @Test
    void aHighOneThatKeepsUpHoldsNobodyBack() {
        Turns turns = new Turns(2, () -> now);
        Turns.Seat low = turns.seat(Priority.LOW);
        ask(turns, turns.seat(Priority.HIGH), false);
        for (int unit = 0; unit < 10; unit++) {
            Turns.Turn turn = ask(turns, low, true);
            assertThat(begun).contains(turn);
            now += 10 * STEP;
            turns.end(turn);
        }
    }

    @Test
    void aSeatThatWasStuckForLongWaitsOnlyAWhile() {
        Turns turns = new Turns(2, () -> now);
        Turns.Seat high = turns.seat(Priority.HIGH);
        Turns.Seat low = turns.seat(Priority.LOW);
        Turns.Turn stuck = ask(turns, low, true);
        ask(turns, high, true);
        now += Duration.ofHours(1).toNanos();
        turns.end(stuck);
        Turns.Turn next = ask(turns, low, true);
        assertThat(begun).doesNotContain(next);
        now += Duration.ofSeconds(5).toNanos();
        turns.grant();
        assertThat(begun).contains(next);
    }

    @Test
    void memoryIsSlicedByPriority() {
        assertThat(Share.divide(List.of(Priority.HIGH, Priority.NORMAL, Priority.LOW, Priority.LOW)))
                .extracting(share -> share.memory(800))
                .containsExactly(315L, 157L, 78L, 78L);
    }

    private Turns.Turn ask(Turns turns, Turns.Seat seat, boolean backlog) {
        Turns.Turn turn = turns.ask(seat, backlog, begun::add);
        turns.grant();
        return turn;
    }

    /** Each seat writes units of random lengths for ten simulated seconds. Returns how long each wrote. */
    private long[] compete(int most, Random random, Priority... priorities) {
        Turns turns = new Turns(most, () -> now);
        List<Turns.Seat> seats = Stream.of(priorities).map(turns::seat).toList();
        Turns.Turn[] asked =
                seats.stream().map(seat -> turns.ask(seat, true, begun::add)).toArray(Turns.Turn[]::new);
        int[] left = new int[asked.length];
        long[] written = new long[asked.length];
        for (int step = 0; step < 10_000; step++) {
            turns.grant();
            for (int seat = 0; seat < asked.length; seat++) {
                if (left[seat] == 0 && begun.remove(asked[seat])) {
                    left[seat] = 1 + random.nextInt(40);
                }
            }
            assertThat(IntStream.of(left).filter(steps -> steps > 0).count()).isLessThanOrEqualTo(most);
            now += STEP;
            for (int seat = 0; seat < asked.length; seat++) {
                written[seat] += Math.min(left[seat], 1);
                if (left[seat] > 0 && --left[seat] == 0) {
                    turns.end(asked[seat]);
                    asked[seat] = turns.ask(seats.get(seat), true, begun::add);
                }
            }
        }
        return written;
    }
}
