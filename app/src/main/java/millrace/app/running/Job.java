package millrace.app.running;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.concurrent.locks.LockSupport;
import millrace.api.connector.Daemons;
import millrace.api.connector.ReplicationException;
import millrace.api.connector.Stage;
import millrace.app.console.Console;
import millrace.app.file.ReplicationSpec;
import millrace.app.show.StageText;
import millrace.engine.Replication;
import millrace.engine.report.Gauge;
import millrace.engine.setup.Conduct;
import org.jspecify.annotations.Nullable;

/** One replication in a process, and the pruning of the stage that it fills, if it does. */
final class Job {
    private static final Duration PRUNE_EVERY = Duration.ofSeconds(5);

    final ReplicationSpec spec;
    final Replication replication;
    final CompletableFuture<Integer> status = new CompletableFuture<>();
    private final Console console;
    private final @Nullable Stage stage;
    private boolean retained;
    private volatile @Nullable Throwable failure;

    Job(ReplicationSpec spec, Console console) {
        this.spec = spec;
        this.console = console.running(spec.name());
        this.replication = new Replication(spec.endpoints(), spec.settings(), this.console, this.console.gauge());
        this.stage = spec.target().isStage() ? spec.target().stage() : null;
    }

    /**
     * One that stops says so at once, and the others go on.
     *
     * @param branches of which it is one, if it has to wait for others to bring their changes to its hub, and then to fetch those
     */
    void run(boolean once, @Nullable Phaser branches) {
        int exit = 1;
        try {
            if (stage != null && !once) {
                Daemons.named("prune").newThread(this::keepPruning).start();
            }
            boolean done = runPatiently(once);
            if (done && branches != null) {
                branches.arriveAndAwaitAdvance();
                done = runPatiently(once);
            }
            if (!done) {
                console.info("Stopped. The next run goes on from here.");
            }
            Conduct conduct = spec.settings().conduct();
            boolean lasts = !once && (!conduct.refreshes() || conduct.timetable() != null);
            exit = done || lasts ? 0 : 1;
        } catch (RuntimeException | OutOfMemoryError e) {
            failure = e;
            console.failed(e);
        } finally {
            if (branches != null) {
                branches.arriveAndDeregister();
            }
            console.gauge().enter(failure == null ? Gauge.State.STOPPED : Gauge.State.FAILED);
            status.complete(exit);
        }
    }

    Optional<Throwable> failure() {
        return Optional.ofNullable(failure);
    }

    /** One of a list of targets may be down at the start, and has to be taken up when it is back. */
    private boolean runPatiently(boolean once) {
        while (true) {
            try {
                return replication.run(once);
            } catch (ReplicationException e) {
                if (once || spec.origin() == null || e.kind() != ReplicationException.Kind.TRANSIENT) {
                    throw e;
                }
            }
        }
    }

    private void keepPruning() {
        replication.awaitUnderWay();
        while (!status.isDone()) {
            prune(true);
            LockSupport.parkNanos(PRUNE_EVERY.toNanos());
        }
    }

    /** A failure only keeps rows for longer. */
    void prune(boolean lingering) {
        if (stage == null) {
            return;
        }
        try {
            if (!retained) {
                stage.retain(spec.pruning().retention());
                retained = true;
            }
            if (spec.pruning().automatic()) {
                stage.prune(lingering).overtaken().forEach(subscriber -> console.warn(StageText.overtaken(subscriber)));
            }
        } catch (ReplicationException e) {
            console.warn("The stage was not pruned: " + e.getMessage());
        }
    }
}
