package millrace.app.console;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Lets SIGTERM and Ctrl-C end a run cleanly, with the run's own exit status in place of the signal's. */
public final class Shutdown {
    /** How long a unit of work may take to finish, before its connections are cut. */
    public static final Duration GRACE = Duration.ofSeconds(5);

    private static final CompletableFuture<Integer> STATUS = new CompletableFuture<>();

    private static volatile boolean ownsProcess;

    private Shutdown() {}

    /** Says that the process is there for one command. In any other, signals are not Millrace's to handle. */
    public static void ownProcess() {
        ownsProcess = true;
    }

    /** From now on a signal runs {@code stop}, and then {@code abort} if the command has not ended in time. */
    public static void guard(Runnable stop, Runnable abort) {
        if (ownsProcess) {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> onSignal(stop, abort), "millrace-stop"));
        }
    }

    public static void exit(int status) {
        STATUS.complete(status);
        System.exit(status);
    }

    private static void onSignal(Runnable stop, Runnable abort) {
        if (STATUS.isDone()) {
            return;
        }
        stop.run();
        if (awaitStatus() == null) {
            abort.run();
        }
        Runtime.getRuntime().halt(requireNonNullElse(awaitStatus(), 1));
    }

    private static @Nullable Integer awaitStatus() {
        return STATUS.copy()
                .completeOnTimeout(null, GRACE.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }
}
