package millrace.engine.share;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import millrace.engine.threads.Threads;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Real threads, on a clock that moves only when a test says so. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class PoolTest {
    private final AtomicLong now = new AtomicLong();

    @Test
    void aHundredSeatsAreServedByThreeThreadsAndThoseThatAreLent() {
        Pool pool = new Pool("test", 3, now::get);
        Set<Thread> threads = ConcurrentHashMap.newKeySet();
        AtomicInteger atOnce = new AtomicInteger();
        AtomicInteger mostAtOnce = new AtomicInteger();
        Runnable work = () -> {
            mostAtOnce.accumulateAndGet(atOnce.incrementAndGet(), Math::max);
            LockSupport.parkNanos(100_000);
            atOnce.decrementAndGet();
        };
        List<CompletableFuture<?>> all = new ArrayList<>();
        for (int number = 0; number < 100; number++) {
            Turns.Seat seat = pool.seat(number % 3 == 0 ? Priority.HIGH : Priority.LOW);
            all.add(CompletableFuture.runAsync(() -> pool.run(seat, true, work), Threads.ON_DEMAND));
            for (int unit = 0; unit < 5; unit++) {
                all.add(start(pool, seat, work));
                all.add(start(pool, seat, () -> threads.add(Thread.currentThread())));
            }
        }
        all.forEach(each -> Threads.await(each::get));
        assertThat(threads).hasSizeBetween(1, 3);
        assertThat(mostAtOnce).hasValueBetween(1, 3);
    }

    @Test
    void workThatWaitsForLaterWorkGetsOnOnceItsLeaseIsOver() {
        Pool pool = new Pool("test", 1, now::get);
        CompletableFuture<Boolean> lock = new CompletableFuture<>();
        CompletableFuture<?> stuck = start(pool, pool.seat(Priority.HIGH), lock::join);
        CompletableFuture<?> holder = start(pool, pool.seat(Priority.LOW), () -> lock.complete(true));
        assertThat(Threads.ends(holder, Duration.ofMillis(50))).isFalse();
        now.addAndGet(Duration.ofSeconds(5).toNanos());
        Threads.await(stuck::get);
        assertThat(lock).isCompleted();
    }

    private static CompletableFuture<?> start(Pool pool, Turns.Seat seat, Runnable work) {
        return CompletableFuture.runAsync(work, task -> pool.start(seat, true, task));
    }
}
