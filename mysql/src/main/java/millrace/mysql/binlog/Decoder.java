package millrace.mysql.binlog;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Commit;
import millrace.api.data.Event;
import millrace.api.data.Table;
import millrace.api.source.ChangeStream;
import millrace.api.source.Interest;
import org.jspecify.annotations.Nullable;

/** Turns a server's events into those of a {@link ChangeStream}, with no connection of its own. */
final class Decoder implements AutoCloseable {
    private final BinlogPosition from;
    private final Groups groups;
    private final Replay replay;
    private final Deque<Event> ready = new ArrayDeque<>();
    private final Consumer<Event> sink = ready::add;

    /** The places in another server's log up to which the copy has transactions, and that reading has yet to pass. */
    private final Set<BinlogPosition> unproven = new HashSet<>();

    private Groups.@Nullable Group replaying;
    private BinlogPosition delivered;

    Decoder(BinlogPosition from, Map<Table, Interest> wanted, BinlogStream.Context context) {
        this.from = from;
        this.delivered = from;
        unproven.add(from);
        wanted.values().forEach(interest -> unproven.add((BinlogPosition) interest.since()));
        unproven.removeIf(place -> place.gtids() == null || place.isInSameLogAs(context.end()));
        TableMaps tables = new TableMaps(Followed.all(wanted), context.ignoresCase());
        this.groups = new Groups(from.firstNeeded(), context.end(), tables);
        this.replay = new Replay(tables, context.unlogged(), context.collations());
    }

    /** Call only once {@link #poll} has nothing. */
    void take(byte[] event) {
        Groups.Group group = groups.take(event);
        if (group == null) {
            return;
        }
        if (!unproven.isEmpty()) {
            confirmSameHistory(group.end());
        }
        if (from.covers(group.end())) {
            Optional.ofNullable(group.events()).ifPresent(events -> recall(events, group));
        } else {
            replaying = group;
        }
    }

    /** The server has checked only the place where reading began. */
    private void confirmSameHistory(BinlogPosition passed) {
        Gtids gtids = passed.gtids();
        for (BinlogPosition place : unproven) {
            if (gtids != null && requireNonNull(place.gtids()).contradicts(gtids)) {
                throw ReplicationException.stop(new Problem(
                        null,
                        "the source's log up to " + place.gtids()
                                + " holds other transactions than the copy has: it is a replica that was promoted without them",
                        Problem.RELOAD_ALL));
            }
        }
        unproven.removeIf(passed::covers);
    }

    /** Reading began earlier than {@code from}, as that position asked. */
    private void recall(Gathered events, Groups.Group group) {
        try (events) {
            for (byte[] event = events.next(); event != null; event = events.next()) {
                replay.recall(event, group);
            }
        }
    }

    /** The next event of the transaction that ended last, or null if all have been taken. */
    @Nullable
    Event poll() {
        try {
            while (ready.isEmpty() && replaying != null) {
                replayMore(replaying);
            }
        } catch (IndexOutOfBoundsException | IllegalArgumentException e) {
            throw Events.malformed();
        }
        return ready.poll();
    }

    /** A commit with no changes, if the log has moved on since the last. */
    @Nullable
    Commit progress(long epochMicros) {
        BinlogPosition position = groups.position();
        boolean placed = position != null && position.file() != null && !position.isInSameLogAs(delivered);
        if (position == null || !position.covers(delivered) || (delivered.covers(position) && !placed)) {
            return null;
        }
        return commit(position, epochMicros);
    }

    private Commit commit(BinlogPosition end, long epochMicros) {
        delivered = replay.needsRecalling() ? end.rereading(delivered.firstNeeded()) : end;
        return new Commit(delivered, epochMicros);
    }

    void skipUntilCommit(Table kept) {
        replay.keepOnly(kept);
    }

    boolean metPartialUpdate() {
        return groups.metPartialUpdate();
    }

    /** Where another decoder can take over from this one. */
    BinlogPosition handOver() {
        replay.confirmRestartable();
        return delivered;
    }

    BinlogPosition delivered() {
        return delivered;
    }

    private void replayMore(Groups.Group group) {
        Gathered events = group.events();
        byte[] event = events == null ? null : events.next();
        if (event != null) {
            replay.take(event, group, sink);
            return;
        }
        if (events == null) {
            replay.missed(group);
        } else {
            events.close();
        }
        replaying = null;
        replay.keepOnly(null);
        ready.add(commit(group.end(), group.transaction().commitEpochMicros()));
    }

    @Override
    public void close() {
        groups.close();
        Optional.ofNullable(replaying).map(Groups.Group::events).ifPresent(Gathered::close);
    }
}
