package millrace.engine.write;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Table;
import millrace.api.target.Applier;
import millrace.engine.plan.Overlap;
import millrace.engine.plan.TableRules;
import millrace.engine.threads.Threads;
import org.jspecify.annotations.Nullable;

/**
 * The units that the target is working on: one, or two on a connection each when one connection cannot keep up.
 *
 * <p>The later of two writes its {@link Overlap#early} rows at once, and the rest only after the earlier one has committed. It
 * commits as any unit does, whole and with its position. So commits keep the source's order, a reader sees only states that the
 * source was in, and a crash leaves nothing to recover. Dividing one unit would not do: two connections cannot share a commit.
 *
 * <p>Only the Writer's thread calls this.
 */
final class UnitsUnderWay {
    private static final Duration LOOK_EVERY = Duration.ofMillis(5);

    private final Map<Table, TableRules> rules;
    private final Applier applier;
    private final Committer committer;
    private final Runnable ended;
    private final Dispatcher first;
    /** The latest unit, while it is under way and another may overlap it. */
    private final AtomicReference<Plan.@Nullable Overlapping> overlappable = new AtomicReference<>();

    private @Nullable Dispatcher second;
    private boolean secondIsRefused;
    private boolean latestIsOnSecond;
    private CompletableFuture<?> earlier = CompletableFuture.completedFuture(null);
    /** Ends after the earlier one, and fails if that did. */
    private CompletableFuture<?> latest = earlier;

    /** {@code ended} is called on another thread, each time that a unit ends. */
    UnitsUnderWay(Map<Table, TableRules> rules, Applier applier, Committer committer, Runnable ended) {
        this.rules = rules;
        this.applier = applier;
        this.committer = committer;
        this.ended = ended;
        this.first = new Dispatcher(rules, applier, committer);
    }

    boolean isEmpty() {
        return latest.isDone();
    }

    /** Returns once there is none, and throws the failure of any. */
    void await() {
        Threads.await(latest::get);
    }

    /** Applies a unit on this thread, by way of its overseer. None is under way. */
    void apply(Plan plan, Consumer<Runnable> overseer) {
        overseer.accept(() -> first.apply(plan));
    }

    /** Starts a unit. None is under way. */
    void start(Plan plan, Consumer<Runnable> overseer, Executor threads) {
        latestIsOnSecond = false;
        start(plan, overseer, threads, () -> first.apply(plan));
    }

    /** Whether a unit could be started beside the latest one now. */
    boolean hasRoom() {
        return earlier.isDone() && overlappable.get() != null && !secondIsRefused;
    }

    /** Waits until one unit is left and it holds up the Reader, and returns whether there is then room beside it. */
    boolean awaitRoom(BooleanSupplier readerIsIdle) {
        if (overlappable.get() != null) {
            earlier.exceptionally(failure -> null).join();
        }
        while (hasRoom() && !readerIsIdle.getAsBoolean() && !Threads.ends(latest, LOOK_EVERY)) {
            // A second connection would only take time from the source's decoding, if they share a machine.
        }
        return hasRoom() && !earlier.isCompletedExceptionally() && openSecond();
    }

    boolean firstConnectionIsFree() {
        return latestIsOnSecond && earlier.isDone();
    }

    /** Starts a unit on the connection that the latest one is not on. There was room. */
    void startBeside(Plan.Overlapping plan, Consumer<Runnable> overseer, Executor threads) {
        latestIsOnSecond = !latestIsOnSecond;
        Dispatcher free = latestIsOnSecond ? requireNonNull(second) : first;
        HeadStart.Ahead ahead = new HeadStart.Ahead(latest, new AtomicReference<>(overlappable.get()));
        start(plan, overseer, threads, () -> free.applyAfter(ahead, plan.alone()));
    }

    private void start(Plan plan, Consumer<Runnable> overseer, Executor threads, Runnable work) {
        Plan.Overlapping unit = plan instanceof Plan.Overlapping overlapping ? overlapping : null;
        overlappable.set(unit);
        earlier = latest;
        latest = CompletableFuture.runAsync(
                () -> {
                    overseer.accept(work);
                    overlappable.compareAndSet(unit, null);
                },
                threads);
        Future<?> unused = latest.whenComplete((result, failure) -> ended.run());
    }

    /** A target with no connection to spare is served on one. */
    private boolean openSecond() {
        if (second == null) {
            try {
                second = new Dispatcher(rules, applier.sibling(), committer);
            } catch (ReplicationException e) {
                secondIsRefused = true;
            }
        }
        return second != null;
    }
}
