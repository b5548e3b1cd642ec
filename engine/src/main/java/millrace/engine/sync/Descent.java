package millrace.engine.sync;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Commit;
import millrace.api.data.Event;
import millrace.api.data.Operation;
import millrace.api.data.Position;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.data.Transaction;
import millrace.api.data.Truncation;
import millrace.api.source.ChangeStream;
import org.jspecify.annotations.Nullable;

/**
 * The hub's log as the branch gets it: without the branch's own changes, and with the rows that have to be sent again. It fills the
 * journal, for which it starts before the stored position, and it lives as long as the {@link Ascent} does.
 */
final class Descent implements ChangeStream.Filter {
    private static final Duration LOOK_EVERY = Duration.ofMillis(2);

    private final MarkedStream stream;
    private final Ascent ascent;
    private final HubSide hub;
    private final Listener listener;
    private final Position from;
    private final Position applied;
    private final Map<Table, Pair> byTable = new HashMap<>();
    private final Map<TableName, Pair> byName = new HashMap<>();
    private final Deque<Note.Named> resends = new ArrayDeque<>();
    private Transaction resending = Transaction.NONE;
    private Position reached;

    /** Whether it is past what the branch has had. */
    private boolean live;

    private long changes;

    /** Hears what the next round has to know. */
    interface Listener {
        /** The table's changes before the stored position can no longer be read. */
        void unreadable(TableName table, Position applied);

        /** Returns what to throw for a failure of the other direction. */
        RuntimeException ascentFailed(ReplicationException failure, Position settled);

        /** The branch has to take this before it stores a later position. */
        void respelled(Pair pair, Note.Respell note);

        void ended(long changes);
    }

    /** The stream starts {@code from} a position that is not after the one {@code applied}. */
    Descent(MarkedStream stream, Ascent ascent, HubSide hub, Position from, Position applied, Listener listener) {
        this.stream = stream;
        this.ascent = ascent;
        this.hub = hub;
        this.from = from;
        this.applied = applied;
        this.listener = listener;
        this.reached = from;
        this.live = from.covers(applied);
        for (Pair pair : hub.knownSince().keySet()) {
            byTable.put(pair.hub, pair);
            byName.put(pair.hub.name(), pair);
        }
    }

    @Override
    public ChangeStream inner() {
        return stream;
    }

    @Override
    public @Nullable Event next() {
        try {
            ascent.check();
        } catch (ReplicationException e) {
            throw listener.ascentFailed(e, ascent.settler.position());
        }
        while (true) {
            if (!resends.isEmpty()) {
                RowChange row = resend(resends.remove());
                if (row != null && isNew(resending)) {
                    return row;
                }
                continue;
            }
            if (hub.vigil().isResting()) {
                LockSupport.parkNanos(LOOK_EVERY.toNanos());
                return null;
            }
            Event event = read();
            if (event == null || take(event)) {
                return event;
            }
            if (event instanceof Commit) {
                // Lets the Reader look up while the journal is filled again.
                return null;
            }
        }
    }

    private @Nullable Event read() {
        try {
            return stream.next();
        } catch (ReplicationException e) {
            if (live || !e.isOfAlteredTable()) {
                throw e;
            }
            listener.unreadable(e.table(), applied);
            throw ReplicationException.changed(e.table());
        }
    }

    /** Returns whether the Writer gets it. */
    private boolean take(Event event) {
        if (event instanceof Commit commit) {
            reached = commit.position();
            hub.journal().reach(reached);
            live = live || reached.covers(applied);
            return live;
        }
        if (event instanceof Truncation truncation) {
            for (Truncation.Emptied emptied : truncation.tables()) {
                add(Journal.Kind.TRUNCATION, emptied.table(), null, null, truncation.transaction());
            }
            return isNew(truncation.transaction());
        }
        RowChange change = (RowChange) event;
        if (stream.isMark(change)) {
            take(stream.read(change));
            return false;
        }
        add(Journal.Kind.CHANGE, change.table(), change.before(), change.after(), change.transaction());
        changes++;
        return isNew(change.transaction());
    }

    private boolean isNew(Transaction transaction) {
        return live || !applied.covers(requireNonNull(transaction.end()));
    }

    /** A table that the hub no longer has is no longer paired. */
    private void add(
            Journal.Kind kind, Table table, @Nullable Row before, @Nullable Row after, Transaction transaction) {
        Pair pair = byTable.get(table);
        if (pair != null) {
            hub.journal().add(kind, pair, before, after, transaction);
        }
    }

    private void take(MarkedStream.Mark mark) {
        Transaction transaction = mark.change().transaction();
        if (!mark.own() && mark.note() instanceof Note.Times times) {
            hub.journal().add(times, transaction);
        } else if (mark.own() && mark.note() instanceof Note.Resend resend) {
            resendAll(mark, resend.rows());
        } else if (mark.own() && mark.note() instanceof Note.Respell respell) {
            Pair pair = byName.get(respell.rows().get(0).row().table());
            if (pair == null || !pair.respelling().fits(respell)) {
                resendAll(mark, respell.rows().stream().map(Note.Respelled::row).toList());
            } else if (isNew(transaction)) {
                awaitVisible(mark);
                listener.respelled(pair, respell);
            }
        } else if (mark.own() && mark.note() instanceof Note.Reload reload && isNew(transaction)) {
            Pair pair = byName.get(reload.table());
            if (pair != null && !requireNonNull(hub.knownSince().get(pair)).covers(requireNonNull(transaction.end()))) {
                throw ReplicationException.stale(
                        pair.hub.name(), "the target emptied it in a way that the source cannot follow");
            }
        }
    }

    private void resendAll(MarkedStream.Mark mark, List<Note.Named> rows) {
        awaitVisible(mark);
        resends.addAll(rows);
        resending = mark.change().transaction();
    }

    private void awaitVisible(MarkedStream.Mark mark) {
        while (!stream.isVisible(mark, hub.source())) {
            LockSupport.parkNanos(LOOK_EVERY.toNanos());
        }
    }

    /** Null if the branch need not get it. */
    private @Nullable RowChange resend(Note.Named name) {
        Pair pair = byName.get(name.table());
        Row key = pair == null ? null : pair.atHub(name);
        if (pair == null) {
            return null;
        }
        if (key == null) {
            throw ReplicationException.stale(pair.hub.name(), "the source cannot look up the key of a conflict");
        }
        if (requireNonNull(hub.knownSince().get(pair)).covers(requireNonNull(resending.end()))) {
            // A later load has brought it.
            return null;
        }
        Row row = pair.fetch(hub.source(), key);
        boolean needless = isNew(resending) && ascent.settler.isWaiting(pair.keyOf(pair.hub, key));
        hub.journal().add(needless ? Journal.Kind.WITHHELD : Journal.Kind.RESEND, pair, key, row, resending);
        return needless
                ? null
                : new RowChange(pair.hub, row == null ? Operation.DELETE : Operation.UPDATE, key, row, resending);
    }

    /** How many changes of either side it has seen go by. Any thread may ask, and may be told less. */
    long traffic() {
        return changes + ascent.settler.changes();
    }

    /** Whether the results of the branch's backlog have been given out. */
    @Override
    public boolean hasEnded() {
        Position results = ascent.settler.results();
        return results != null && live && reached.covers(results);
    }

    /** Null until that is known. */
    @Nullable
    Position results() {
        return ascent.settler.results();
    }

    /** The hub keeps what the journal would have to be filled from again. */
    @Override
    public void acknowledge(Position durable) {
        Position seen = ascent.settler.seen();
        Position needed = seen != null && seen.covers(from) ? seen : from;
        stream.acknowledge(needed.covers(durable) ? durable : needed);
    }

    @Override
    public void close() {
        try {
            ascent.close();
            listener.ended(ascent.settler.changes());
        } finally {
            stream.close();
            hub.journal().close();
        }
    }
}
