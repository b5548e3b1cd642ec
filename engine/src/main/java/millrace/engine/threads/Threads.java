package millrace.engine.threads;

import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import millrace.api.connector.Daemons;
import millrace.api.connector.ReplicationException;
import org.jspecify.annotations.Nullable;

/** The engine never interrupts its threads: it ends their work by closing what they wait on. */
public final class Threads {
    /** For work whose number its caller bounds. The whole process reuses these threads, so no replication keeps idle ones. */
    public static final Executor ON_DEMAND = Executors.newCachedThreadPool(Daemons.named("work"));

    private Threads() {}

    /** Waits, and throws another thread's failure as if it were this one's. */
    public static <T extends @Nullable Object> T await(Wait<T> wait) {
        try {
            return wait.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ReplicationException(ReplicationException.Kind.FATAL, "interrupted", e);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof RuntimeException failure) {
                throw failure;
            }
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw new IllegalStateException(e);
        }
    }

    /** Whether the work ends within this time. Throws its failure as {@link #await} does. */
    public static boolean ends(Future<?> work, Duration patience) {
        return await(() -> {
            try {
                work.get(patience.toNanos(), TimeUnit.NANOSECONDS);
                return true;
            } catch (TimeoutException e) {
                return false;
            }
        });
    }

    /** A call that blocks. */
    @FunctionalInterface
    public interface Wait<T extends @Nullable Object> {
        T get() throws InterruptedException, ExecutionException;
    }
}
