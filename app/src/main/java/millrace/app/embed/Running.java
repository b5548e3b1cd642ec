package millrace.app.embed;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import millrace.app.console.Shutdown;
import millrace.app.running.Jobs;

/** A replication at work. It keeps the JVM alive until it ends. Any thread may call its methods. */
public final class Running implements AutoCloseable {
    private final Jobs jobs;
    private final CompletableFuture<Integer> status;

    Running(Jobs jobs) {
        this.jobs = jobs;
        this.status = CompletableFuture.supplyAsync(jobs::run, work -> new Thread(work, "millrace").start());
    }

    /** False once it is closed, or has stopped by itself. With a list of targets, true while any of them runs. */
    public boolean isAlive() {
        return !status.isDone();
    }

    /**
     * Returns once it has ended.
     *
     * @throws MillraceException if it has stopped at something that only a person can mend. A lost connection is retried.
     */
    public void await() throws InterruptedException {
        try {
            int exit = status.get();
            List<Throwable> failures = jobs.failures();
            if (!failures.isEmpty()) {
                throw new MillraceException(
                        failures.stream().map(Running::words).collect(joining("\n")));
            }
            if (exit != 0) {
                throw new MillraceException("the run was stopped before its end; run again to go on from there");
            }
        } catch (ExecutionException e) {
            throw new MillraceException(words(e));
        }
    }

    /** Lets the unit of work under way finish, for a few seconds, and returns once the run has ended. Nothing is lost. */
    @Override
    public void close() {
        jobs.stop();
        CompletableFuture<Boolean> ended = status.handle((exit, failure) -> true);
        if (!ended.copy()
                .completeOnTimeout(false, Shutdown.GRACE.toMillis(), TimeUnit.MILLISECONDS)
                .join()) {
            jobs.abort();
            ended.join();
        }
    }

    private static String words(Throwable failure) {
        return failure.getMessage() == null ? failure.toString() : failure.getMessage();
    }
}
