package millrace.engine.share;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import millrace.api.connector.Daemons;
import millrace.engine.threads.Threads;

/**
 * Threads that a process's replications share, in the order that {@link Turns} decides. Work that waits for its turn holds no thread.
 * Work that has its turn always gets one, so the pool passes its bound by as many turns as have outlasted their lease. With a fixed
 * size, one target that hangs would stop every replication, and two that wait for each other's locks would do so for good.
 */
final class Pool {
    private static final int IDLE_SECONDS = 10;
    private static final Executor SOON = CompletableFuture.delayedExecutor(10, TimeUnit.MILLISECONDS, Runnable::run);

    private final int most;
    private final Turns turns;
    private final ThreadPoolExecutor threads;
    private int atWork;
    private boolean willLookAgain;

    Pool(String job, int most, LongSupplier time) {
        this.most = most;
        this.turns = new Turns(most, time);
        this.threads = new ThreadPoolExecutor(
                1, 1, IDLE_SECONDS, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), Daemons.named(job));
        threads.allowCoreThreadTimeOut(true);
    }

    synchronized Turns.Seat seat(Priority priority) {
        return turns.seat(priority);
    }

    /** Has one of its threads do the work in its turn, and returns at once. */
    void start(Turns.Seat seat, boolean backlog, Runnable work) {
        ask(seat, backlog, turn -> {
            fit(++atWork);
            threads.execute(() -> {
                try {
                    work.run();
                } finally {
                    end(turn, 1);
                }
            });
        });
    }

    /** Lends it the calling thread, which would only wait meanwhile. The work counts against the bound all the same. */
    void run(Turns.Seat seat, boolean backlog, Runnable work) {
        CompletableFuture<Turns.Turn> begun = new CompletableFuture<>();
        Turns.Turn turn = ask(seat, backlog, begun::complete);
        try {
            Threads.await(begun::get);
            work.run();
        } finally {
            end(turn, 0);
        }
    }

    private synchronized Turns.Turn ask(Turns.Seat seat, boolean backlog, Consumer<Turns.Turn> begin) {
        Turns.Turn turn = turns.ask(seat, backlog, begin);
        grant();
        return turn;
    }

    private synchronized void end(Turns.Turn turn, int threadsFreed) {
        atWork -= threadsFreed;
        turns.end(turn);
        grant();
    }

    private void grant() {
        if (turns.grant() && !willLookAgain) {
            willLookAgain = true;
            SOON.execute(this::lookAgain);
        }
    }

    private synchronized void lookAgain() {
        willLookAgain = false;
        grant();
    }

    /** It grows only when every thread is at work, and gives up those beyond its bound as soon as it can. */
    private void fit(int needed) {
        int size = threads.getCorePoolSize();
        if (needed > size) {
            threads.setMaximumPoolSize(needed);
            threads.setCorePoolSize(needed);
        } else if (size > Math.max(needed, most)) {
            threads.setCorePoolSize(Math.max(needed, most));
            threads.setMaximumPoolSize(Math.max(needed, most));
        }
    }
}
