package millrace.engine.write;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import millrace.api.data.Position;
import millrace.api.data.Table;
import millrace.api.target.Applier;
import millrace.api.target.Destination;
import millrace.api.target.Step;
import millrace.engine.plan.TableRules;
import millrace.engine.queue.Parcel;
import millrace.engine.queue.ParcelQueue;
import millrace.engine.report.Reporter;
import millrace.engine.threads.Threads;

/**
 * Gathers parcels into units of work, and has each applied on another thread while it builds the next. A unit closes as
 * soon as the target is free, so its size follows the target's pace: one transaction when caught up, and up to the
 * memory bound when behind.
 */
public final class Writer {
    private static final long QUEUE_BYTES = 8 << 20;
    private static final Duration PATIENCE = Duration.ofMillis(100);

    private final ParcelQueue queue = new ParcelQueue(QUEUE_BYTES);
    private final Map<Table, TableRules> rules;
    private final Committer committer;
    private final ExecutorService applying = Executors.newSingleThreadExecutor(Threads.named("apply"));
    private final Queue<Runnable> errands = new ConcurrentLinkedQueue<>();
    private volatile boolean stopped;

    private CompletableFuture<?> inFlight = CompletableFuture.completedFuture(null);
    private boolean insideTransaction;
    private Unit unit;

    /** Starts at a position that is durable at the target. */
    public Writer(Applier applier, List<Destination> destinations, Position start, Reporter reporter) {
        this.rules = TableRules.of(destinations);
        this.committer = new Committer(applier, start, reporter);
        this.unit = new Unit(rules);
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
        errands.add(errand);
    }

    /** Makes {@link #run} return once the unit under way is done. Any thread may call this. */
    public void stop() {
        stopped = true;
        queue.wake();
    }

    /** Applies until stopped or the queue is exhausted, and returns how many changes it committed. */
    public long run() {
        try {
            while (!stopped && !queue.isExhausted()) {
                Parcel parcel = queue.poll(PATIENCE);
                if (parcel != null) {
                    take(parcel);
                }
                if (unit.isFull()) {
                    submit();
                } else if (inFlight.isDone() && queue.isEmpty()) {
                    useFreeTarget();
                }
            }
            finish();
            return committer.changes();
        } finally {
            applying.shutdown();
        }
    }

    private void take(Parcel parcel) {
        if (parcel.end() == null && unit.end() != null) {
            // Whole transactions should not wait for the end of a large one.
            submit();
        }
        unit.add(parcel);
    }

    private void useFreeTarget() {
        awaitTarget();
        if (unit.isRipe() || (unit.end() != null && !unit.hasEvents() && (insideTransaction || committer.isQuiet()))) {
            submit();
        } else if (!insideTransaction && !unit.hasEvents()) {
            committer.makeDurableInALull();
        }
    }

    private void submit() {
        Unit closed = unit;
        unit = new Unit(rules);
        List<Step> plan = closed.plan();
        awaitTarget();
        insideTransaction = closed.end() == null;
        if (!closed.isBehind()) {
            // Nothing is waiting to be built, and handing over would only add to the latency.
            committer.apply(closed, plan);
            return;
        }
        inFlight = CompletableFuture.runAsync(() -> committer.apply(closed, plan), applying);
        Future<?> unused = inFlight.whenComplete((result, failure) -> queue.wake());
    }

    private void awaitTarget() {
        Threads.await(inFlight::get);
        while (!insideTransaction && !errands.isEmpty()) {
            errands.remove().run();
        }
    }

    /** An unfinished transaction is left open, for the target to undo when it closes. */
    private void finish() {
        if (!stopped && unit.end() != null) {
            submit();
        }
        awaitTarget();
        if (!insideTransaction) {
            committer.makeDurable();
        }
        committer.reportCompensations();
    }
}
