package millrace.engine.sync;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import millrace.api.connector.Daemons;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Commit;
import millrace.api.data.Event;
import millrace.api.data.Position;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.data.Truncation;
import millrace.engine.queue.Parcel;
import millrace.engine.queue.ParcelQueue;
import millrace.engine.read.Reader;
import millrace.engine.threads.Threads;
import org.jspecify.annotations.Nullable;

/**
 * Takes the branch's own changes to the hub, for as long as the hub's log is followed. It cuts them into windows, and fills the next while
 * the {@link Settler} has the last.
 */
final class Ascent implements AutoCloseable {
    /** A window ends at the first commit past this, or inside a transaction at half as much again. */
    private static final long WINDOW_BYTES = 48 << 20;

    /** In a backlog, a window that has this much is not held back from an idle hub. */
    private static final long LEAST_BYTES = 8 << 20;

    private static final long QUEUE_BYTES = 8 << 20;
    private static final Duration PATIENCE = Duration.ofMillis(100);
    private static final Duration TO_FINISH = Duration.ofSeconds(1);

    final Settler settler;
    private final Uplink uplink;
    private final MarkedStream stream;
    private final HubSide hub;
    private final Map<Table, Pair> byLogged = new HashMap<>();
    private final ParcelQueue queue = new ParcelQueue(QUEUE_BYTES, Integer.MAX_VALUE);
    private final Reader reader;
    private final ExecutorService threads = Executors.newCachedThreadPool(Daemons.named("sync"));
    private final Position backlogEnd;
    private final @Nullable Position blindUntil;
    private final Future<?> reading;
    private final Future<?> gathering;
    private Future<?> settling = CompletableFuture.completedFuture(null);
    private Window window;
    private @Nullable Position seen;

    /** The commit that all events so far end with, unless they end inside a transaction. */
    private @Nullable Commit end;

    /** Whether the hub has a part of the open transaction, and so holds locks until its end. */
    private boolean partial;

    private volatile boolean stopped;

    /** If it {@code ends}, it says where the {@link Settler#results} of the branch's backlog are. */
    Ascent(Uplink uplink, MarkedStream stream, HubSide hub, Judge judge, Position backlogEnd, boolean ends) {
        this.uplink = uplink;
        this.stream = stream;
        this.hub = hub;
        this.backlogEnd = backlogEnd;
        this.blindUntil = uplink.blindUntil();
        this.settler = new Settler(hub, judge, uplink, ends ? backlogEnd : null);
        this.seen = settler.seen();
        this.window = hub.newWindow();
        hub.knownSince().keySet().forEach(pair -> byLogged.put(pair.logged, pair));
        this.reader = new Reader(
                new Deferred(stream, hub.journal(), hub.source().flushedEnd()), queue, settler::position, null);
        this.reading = threads.submit(reader);
        this.gathering = threads.submit(this::gather);
    }

    /** Throws what has ended it, if anything has. */
    void check() {
        if (gathering.isDone()) {
            Threads.await(gathering::get);
        }
    }

    private void gather() {
        while (!stopped && !queue.isExhausted()) {
            Parcel parcel = queue.poll(PATIENCE);
            if (parcel != null) {
                parcel.events().forEach(this::take);
            }
            boolean isLull = end != null && queue.isEmpty() && (parcel == null || !parcel.behind() || window.isEmpty());
            if (isLull || settling.isDone()) {
                Threads.await(settling::get);
            }
            // What came during the wait joins this window.
            if (isLull && queue.isEmpty()) {
                finishWindow(false);
            }
        }
        if (!stopped) {
            Threads.await(settling::get);
            // What the stream gave before it failed is whole, and a former shape's rows can be read only now.
            if (end != null) {
                settler.settle(window.sealed());
                settler.commit(end, seen, false);
            }
            Threads.await(reading::get);
        }
    }

    private void take(Event event) {
        end = null;
        if (event instanceof Commit commit) {
            end = commit;
            boolean isFull = window.bytes() >= (settling.isDone() ? LEAST_BYTES : WINDOW_BYTES);
            if (partial || isFull || !window.evicted.isEmpty()) {
                finishWindow(isFull);
            }
        } else if (event instanceof Truncation truncation) {
            Map<Pair, Truncation.Emptied> tables = new LinkedHashMap<>();
            truncation.tables().forEach(table -> tables.put(pairOf(table.table()), table));
            Position seenByThen = seen;
            handOver(() -> settler.settleTruncation(tables, truncation.transaction(), seenByThen));
        } else if (event instanceof RowChange change && stream.isMark(change)) {
            take(stream.read(change));
        } else if (event instanceof RowChange change) {
            Pair pair = pairOf(change.table());
            boolean waited =
                    backlogEnd.covers(requireNonNull(change.transaction().end()));
            window.add(
                    pair,
                    pair.raise(change),
                    seen,
                    waited ? null : hub.journal().reached());
            if (window.bytes() >= WINDOW_BYTES * 3 / 2) {
                handOver(() -> {});
            }
        }
    }

    private void take(MarkedStream.Mark mark) {
        if (mark.own() && mark.note() instanceof Note.Resend evicted) {
            window.evicted.addAll(evicted.rows());
        }
        if (mark.own()
                && !mark.seen().isEmpty()
                && (blindUntil == null
                        || !blindUntil.covers(
                                requireNonNull(mark.change().transaction().end())))) {
            seen = uplink.hubPosition(mark.seen());
        }
    }

    private Pair pairOf(Table table) {
        return requireNonNull(byLogged.get(table));
    }

    private void finishWindow(boolean behind) {
        Commit reached = requireNonNull(end);
        Position seenByThen = seen;
        handOver(() -> settler.reach(reached, seenByThen, behind));
        partial = false;
    }

    /** Has the window settled once the last one is, and then this done. */
    private void handOver(Runnable then) {
        Window full = window.sealed();
        Threads.await(settling::get);
        settling = threads.submit(() -> {
            settler.settle(full);
            then.run();
        });
        window = hub.newWindow();
        partial = true;
    }

    /** Once it returns, nothing more is written. What was not committed is undone. */
    @Override
    public void close() {
        stopped = true;
        reader.stop();
        queue.wake();
        hub.journal().end();
        threads.shutdown();
        try {
            if (Threads.await(() -> threads.awaitTermination(TO_FINISH.toMillis(), TimeUnit.MILLISECONDS))) {
                stream.acknowledge(settler.position());
            }
        } catch (ReplicationException e) {
            // The next stream says it again.
        } finally {
            stream.close();
            uplink.close();
            Threads.await(() -> threads.awaitTermination(1, TimeUnit.MINUTES));
        }
    }
}
