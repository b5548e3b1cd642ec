package millrace.engine.sync;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import millrace.api.connector.Daemons;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Commit;
import millrace.api.data.Event;
import millrace.api.data.Position;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.data.Truncation;
import millrace.api.target.Counts;
import millrace.api.target.Ledger;
import millrace.api.target.Step;
import millrace.api.target.Tally;
import millrace.engine.plan.ChangeCounter;
import millrace.engine.queue.Parcel;
import millrace.engine.queue.ParcelQueue;
import millrace.engine.read.Reader;
import millrace.engine.threads.Threads;
import org.jspecify.annotations.Nullable;

/** Takes the branch's own changes to the hub, a window at a time, for as long as the hub's log is followed. */
final class Ascent implements AutoCloseable {
    private static final long WINDOW_BYTES = 96 << 20;
    private static final long QUEUE_BYTES = 16 << 20;
    private static final Duration PATIENCE = Duration.ofMillis(100);
    private static final Duration TO_FINISH = Duration.ofSeconds(1);

    /** How often a position with no changes is stored. Storing it moves the hub's log. */
    private static final long QUIET_NANOS = Duration.ofSeconds(2).toNanos();

    private final Uplink uplink;
    private final MarkedStream stream;
    private final HubSide hub;
    private final Judge judge;
    private final Map<Table, Pair> byLogged = new HashMap<>();
    private final ParcelQueue queue = new ParcelQueue(QUEUE_BYTES, Integer.MAX_VALUE);
    private final Reader reader;
    private final ExecutorService threads = Executors.newCachedThreadPool(Daemons.named("sync"));
    private final Position backlogEnd;
    private final boolean ends;
    private final Future<?> reading;
    private final Future<?> settling;

    private Window window = new Window();
    private ChangeCounter counter = new ChangeCounter();
    private @Nullable Position seen;

    /** The commit that all events so far end with, unless it is stored or they end inside a transaction. */
    private @Nullable Commit end;

    private boolean holdsLocks;
    private long committedNanos = System.nanoTime();

    private volatile Position durable;
    private volatile @Nullable Position durablySeen;
    private volatile Set<RowKey> waiting = Set.of();
    private volatile @Nullable Position results;
    private final AtomicLong changes = new AtomicLong();
    private volatile boolean stopped;

    /** If it {@code ends}, it says where the {@link #results} of the branch's backlog are. */
    Ascent(Uplink uplink, MarkedStream stream, HubSide hub, Judge judge, Position backlogEnd, boolean ends) {
        this.uplink = uplink;
        this.stream = stream;
        this.hub = hub;
        this.judge = judge;
        this.backlogEnd = backlogEnd;
        this.ends = ends;
        this.durable = uplink.position();
        this.seen = uplink.seen();
        this.durablySeen = seen;
        hub.knownSince().keySet().forEach(pair -> byLogged.put(pair.logged, pair));
        this.reader =
                new Reader(new Deferred(stream, hub.journal(), hub.source().flushedEnd()), queue, () -> durable, null);
        this.reading = threads.submit(reader);
        this.settling = threads.submit(this::settleAll);
    }

    /** No change that the hub has yet to settle had seen less of its log than this. Null if that is not known. */
    @Nullable
    Position seen() {
        return durablySeen;
    }

    /** How far the branch's log is settled. */
    Position position() {
        return durable;
    }

    /** Whether a change to this row is about to be settled, which leaves the row equal at both sides. */
    boolean isWaiting(RowKey key) {
        return waiting.contains(key);
    }

    /** A position in the hub's log that covers all that came of the backlog. Null until that is settled. */
    @Nullable
    Position results() {
        return results;
    }

    /** How many it has committed. */
    long changes() {
        return changes.get();
    }

    /** Throws what has ended it, if anything has. */
    void check() {
        if (settling.isDone()) {
            Threads.await(settling::get);
        }
    }

    private void settleAll() {
        noteResults();
        while (!stopped && !queue.isExhausted()) {
            Parcel parcel = queue.poll(PATIENCE);
            if (parcel != null) {
                parcel.events().forEach(this::take);
            }
            if (end != null && queue.isEmpty() && (parcel == null || !parcel.behind() || window.isEmpty())) {
                finishWindow();
            }
        }
        if (!stopped) {
            // What the stream gave before it failed is whole, and a former shape's rows can be read only now.
            if (end != null) {
                settle();
                commit(end);
            }
            Threads.await(reading::get);
        }
    }

    private void take(Event event) {
        end = null;
        if (event instanceof Commit commit) {
            end = commit;
            if (holdsLocks || window.bytes() >= WINDOW_BYTES / 2 || !window.evicted.isEmpty()) {
                finishWindow();
            }
        } else if (event instanceof Truncation truncation) {
            settle();
            Map<Pair, Truncation.Emptied> tables = new LinkedHashMap<>();
            truncation.tables().forEach(table -> tables.put(pairOf(table.table()), table));
            hub.catchUp(holdsLocks);
            holdsLocks = true;
            new Hearing(hub, judge, new Window()).settleTruncation(tables, truncation.transaction(), seen);
        } else if (event instanceof RowChange change && stream.isMark(change)) {
            take(stream.read(change));
        } else if (event instanceof RowChange change) {
            Pair pair = pairOf(change.table());
            boolean waited =
                    backlogEnd.covers(requireNonNull(change.transaction().end()));
            window.noteUnderWay(waited ? null : hub.journal().reached());
            window.add(pair, pair.raise(change), seen);
            if (window.bytes() >= WINDOW_BYTES) {
                settle();
            }
        }
    }

    private void take(MarkedStream.Mark mark) {
        if (mark.own() && mark.note() instanceof Note.Resend evicted) {
            window.evicted.addAll(evicted.rows());
        }
        if (mark.own() && !mark.seen().isEmpty()) {
            seen = uplink.hubPosition(mark.seen());
        }
    }

    private Pair pairOf(Table table) {
        return requireNonNull(byLogged.get(table));
    }

    /** The stored state goes by the branch's names. */
    private Table loggedOf(Table rising) {
        return byLogged.values().stream()
                .filter(pair -> pair.rising.equals(rising))
                .findFirst()
                .orElseThrow()
                .present;
    }

    private void finishWindow() {
        Commit reached = requireNonNull(end);
        settle();
        if (holdsLocks
                || System.nanoTime() - committedNanos >= QUIET_NANOS
                || (ends && results == null && reached.position().covers(backlogEnd))) {
            commit(reached);
        }
        if (seen != null) {
            hub.journal().prune(seen);
        }
    }

    private void settle() {
        if (window.isEmpty()) {
            return;
        }
        waiting = Set.copyOf(window.claims.keySet());
        hub.catchUp(holdsLocks);
        waiting = Set.of();
        holdsLocks = true;
        new Hearing(hub, judge, window).settleChanges();
        window.countInto(counter);
        window = new Window();
    }

    /** Each waits for the disk, since only then does the hub's log give it to the branches. */
    private void commit(Commit reached) {
        if (holdsLocks) {
            hub.applier().applyOrExplain(List.of(new Step.Check()));
        }
        if (seen != null && !seen.equals(durablySeen)) {
            hub.desk().see(seen.toString());
        }
        Map<Table, Counts> counts = new HashMap<>();
        counter.tallies()
                .forEach((table, tally) -> counts.put(loggedOf(table), new Counts(tally, Tally.NONE, Tally.NONE)));
        hub.applier().commit(reached, new Ledger(counts, Map.of(), Map.of()), true);
        counts.values().forEach(each -> changes.addAndGet(each.changes().total()));
        counter = new ChangeCounter();
        holdsLocks = false;
        end = null;
        committedNanos = System.nanoTime();
        durable = reached.position();
        durablySeen = seen;
        noteResults();
    }

    private void noteResults() {
        if (ends && results == null && durable.covers(backlogEnd)) {
            results = hub.source().flushedEnd();
        }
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
                stream.acknowledge(durable);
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
