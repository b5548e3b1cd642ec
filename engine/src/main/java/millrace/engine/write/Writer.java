package millrace.engine.write;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import millrace.api.data.Commit;
import millrace.api.data.Event;
import millrace.api.data.Position;
import millrace.api.data.Table;
import millrace.api.target.Applier;
import millrace.api.target.Destination;
import millrace.engine.compensate.CatchUp;
import millrace.engine.compensate.Compensation;
import millrace.engine.plan.TableRules;
import millrace.engine.queue.Parcel;
import millrace.engine.queue.ParcelQueue;
import org.jspecify.annotations.Nullable;

/**
 * Gathers transactions into units of work, and has each applied on another thread while it builds the next. A unit closes
 * as soon as the target is free, so its size follows the target's pace: one transaction when caught up, and up to the
 * threshold or the memory bound when behind.
 */
public final class Writer {
    /** The queue holds this small a part of what a unit may. */
    private static final int QUEUE_FRACTION = 14;

    private static final Duration PATIENCE = Duration.ofMillis(100);
    private static final Duration IDLE_PATIENCE = Duration.ofSeconds(1);
    private static final Duration IDLE_AFTER = Duration.ofSeconds(5);

    /** A unit of inserts that is small enough to die young, and the bytes to add for each nanosecond of a round trip. */
    private static final long LEAST_INSERT_BYTES = 4 << 20;

    private static final long INSERT_BYTES_PER_NANO = 2;

    private final ParcelQueue queue;
    private final CatchUp catchUp;
    private final Flow flow;
    private final Committer committer;
    private final UnitsUnderWay underWay;
    private final Queue<Runnable> errands = new ConcurrentLinkedQueue<>();
    private volatile boolean stopped;
    private boolean insideTransaction;
    private boolean behind;
    private long lastChangeNanos = System.nanoTime();
    private Runnable routine = () -> {};
    private Unit unit;

    /**
     * Where a Writer begins.
     *
     * @param position one that is durable at the target
     * @param insideUnit whether the first transaction is the rest of a parallel unit, and so must not be divided again
     */
    public record Start(Position position, boolean insideUnit) {}

    public Writer(
            Applier applier,
            List<Destination> destinations,
            ApplySettings settings,
            Compensation compensation,
            Start start,
            Flow flow) {
        this.flow = flow;
        this.queue = new ParcelQueue(settings.unitBytes() / QUEUE_FRACTION, flow.queue());
        this.catchUp = compensation.catchUp();
        this.committer = new Committer(applier, start.position(), compensation);
        Map<Table, TableRules> rules = TableRules.of(destinations);
        this.underWay = new UnitsUnderWay(rules, applier, committer, queue::wake);
        this.unit = new Unit(rules, settings, start.insideUnit());
    }

    public ParcelQueue queue() {
        return queue;
    }

    /** The newest position that would survive a crash of the target. */
    public Position durable() {
        return committer.durable();
    }

    /** Has other work on the target's connection done between two transactions. Any thread may call this. */
    public void runBetweenUnits(Runnable errand) {
        if (!errands.contains(errand)) {
            errands.add(errand);
        }
    }

    /** Makes {@link #run} return once the unit under way is done. Any thread may call this. */
    public void stop() {
        stopped = true;
        queue.wake();
    }

    /** Applies until stopped or the queue is exhausted, and returns how many changes it committed. The {@code routine} is an errand for each pause between transactions. */
    public long run(Runnable routine) {
        this.routine = routine;
        while (!stopped && !queue.isExhausted()) {
            Parcel parcel = queue.poll(patience());
            if (parcel != null) {
                take(parcel);
            }
            if (underWay.isEmpty() && queue.isEmpty()) {
                useFreeTarget();
            } else if (!behind && queue.isEmpty() && underWay.hasRoom() && unit.isWorthOverlapping()) {
                submit();
            }
        }
        finish();
        return committed().getAsLong();
    }

    /** A parcel ends any wait at once. With no change for a while, it looks up only for its routine, and to store a quiet position. */
    private Duration patience() {
        if (System.nanoTime() - lastChangeNanos < IDLE_AFTER.toNanos() || unit.hasEvents() || !underWay.isEmpty()) {
            return PATIENCE;
        }
        return unit.end() == null
                ? IDLE_PATIENCE
                : Collections.min(List.of(IDLE_PATIENCE, committer.untilQuiet().plusMillis(1)));
    }

    /** How many changes it has committed so far. */
    public LongSupplier committed() {
        return committer.changes();
    }

    private void take(Parcel parcel) {
        behind = parcel.behind();
        List<Event> events = parcel.events();
        int first = 0;
        for (int next = 0; next < events.size(); next++) {
            if (events.get(next) instanceof Commit commit) {
                take(events, first, next, commit);
                first = next + 1;
            }
        }
        if (first < events.size()) {
            take(events, first, events.size(), null);
        }
    }

    /** Takes one transaction, or with no commit a piece of one. */
    private void take(List<Event> events, int first, int end, @Nullable Commit commit) {
        Commit earlier = unit.end();
        // Whole transactions should not wait for the end of a large one.
        if (earlier != null
                && unit.hasEvents()
                && (commit == null || catchUp.endsBetween(earlier.position(), commit.position()))) {
            submit();
        }
        for (int next = first; next < end; next++) {
            unit.add(events.get(next));
        }
        if (commit != null) {
            unit.endTransaction(commit);
        }
        if (unit.size() >= flow.piece()
                || (commit != null && unit.tables() >= flow.tables())
                || unit.isFull(Math.max(LEAST_INSERT_BYTES, committer.quickestNanos() * INSERT_BYTES_PER_NANO))) {
            submit();
        }
    }

    private void useFreeTarget() {
        awaitTarget();
        if (unit.isRipe(behind)
                || (unit.end() != null
                        && !unit.hasEvents()
                        && committer.untilQuiet().isZero())) {
            submit();
        } else if (!insideTransaction && !unit.hasEvents()) {
            committer.makeDurableInALull();
        }
    }

    /** Once stopped, it applies nothing more, so dropping a unit leaves no gap. */
    private void submit() {
        Unit closed = unit;
        unit = closed.next();
        lastChangeNanos = closed.hasEvents() ? System.nanoTime() : lastChangeNanos;
        Plan plan = closed.close();
        Consumer<Runnable> overseer = overseer(closed.hasEvents(), closed.end());
        if (plan instanceof Plan.Overlapping overlapping && underWay.awaitRoom(queue::isStalled)) {
            if (underWay.firstConnectionIsFree()) {
                runErrands();
            }
            if (!stopped) {
                underWay.startBeside(overlapping, overseer, writers());
            }
            return;
        }
        awaitTarget();
        if (stopped) {
            return;
        }
        insideTransaction = closed.end() == null;

        if (!behind && queue.isEmpty()) {
            // Nothing is waiting to be built, and handing over would only add to the latency.
            flow.share().write(false, () -> underWay.apply(plan, overseer));
        } else {
            underWay.start(plan, overseer, writers());
        }
    }

    private Executor writers() {
        return flow.share().writers(behind || !queue.isEmpty());
    }

    private Consumer<Runnable> overseer(boolean changes, @Nullable Commit end) {
        return apply -> flow.supervisor().oversee(changes, end, apply);
    }

    private void awaitTarget() {
        underWay.await();
        runErrands();
    }

    private void runErrands() {
        while (!insideTransaction && !errands.isEmpty()) {
            errands.remove().run();
        }
        if (!insideTransaction) {
            routine.run();
        }
    }

    /** An unfinished transaction is left open, for the target to undo when it closes. */
    private void finish() {
        if (unit.end() != null) {
            submit();
        }
        awaitTarget();
        if (!insideTransaction) {
            committer.makeDurable();
        }
    }
}
