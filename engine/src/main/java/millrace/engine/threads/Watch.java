package millrace.engine.threads;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Looks for something again and again, and holds no thread between two looks. */
public final class Watch {
    /** A slow look is taken less often, so that watching takes at most this small a share of the time. */
    private static final int REST_FACTOR = 200;

    private final Executor threads;
    private final Duration every;
    private final CompletableFuture<Boolean> seen = new CompletableFuture<>();

    /** Null once it has ended, so that the timer keeps nothing alive. */
    private volatile @Nullable Errand errand;

    private record Errand(BooleanSupplier look, Runnable then) {}

    private Watch(Executor threads, Duration every, Errand errand) {
        this.threads = threads;
        this.every = every;
        this.errand = errand;
    }

    /** Runs {@code then} once a look gives true or fails, and looks no more. */
    public static Watch start(Executor threads, Duration every, BooleanSupplier look, Runnable then) {
        Watch watch = new Watch(threads, every, new Errand(look, then));
        watch.lookAfter(0);
        return watch;
    }

    /** Begins no more looks. */
    public void cancel() {
        errand = null;
    }

    /** The same, but waits for a look that is under way, and throws the failure of any. */
    public synchronized void finish() {
        cancel();
        seen.complete(false);
        Threads.await(seen::get);
    }

    private void lookAfter(long lastTookNanos) {
        long rest = Math.max(every.toNanos(), lastTookNanos * REST_FACTOR);
        CompletableFuture.delayedExecutor(rest, TimeUnit.NANOSECONDS, threads).execute(this::look);
    }

    private synchronized void look() {
        Errand due = errand;
        if (due == null) {
            return;
        }
        long began = System.nanoTime();
        try {
            if (!due.look().getAsBoolean()) {
                lookAfter(System.nanoTime() - began);
                return;
            }
            seen.complete(true);
        } catch (RuntimeException | Error e) {
            seen.completeExceptionally(e);
        }
        due.then().run();
    }
}
