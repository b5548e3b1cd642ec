package millrace.engine.sync;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Commit;
import millrace.api.data.Event;
import millrace.api.data.Position;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.data.Truncation;
import millrace.api.source.Interest;
import millrace.api.source.Snapshot;
import millrace.api.target.Pause;
import millrace.api.target.Progress;
import millrace.api.target.Target;
import org.jspecify.annotations.Nullable;

/**
 * The part of the branch's log that the hub has not settled. Reading it releases none of it.
 *
 * @param id that of the replication from the hub to the branch
 * @param progress that of the way back, which has a position
 * @param snapshot while a process has the branch's log, only the part after this is ours to read
 */
record Unsettled(
        MarkedSource branch,
        String id,
        Progress progress,
        @Nullable Snapshot snapshot) implements AutoCloseable {
    /** For a command. It first lets any running process settle what the branch has committed by now. */
    static Unsettled open(WayBack back, MarkedSource branch, Target hub, Target target, List<Table> tables) {
        Progress before = requireNonNull(hub.progress());
        BooleanSupplier flows = () -> flows(target.progress());
        Snapshot taken = flows.getAsBoolean() ? branch.snapshot(tables, 1) : null;
        if (taken != null && !back.awaitSettled(flows)) {
            taken.close();
            taken = null;
        }
        return new Unsettled(branch, back.id(), requireNonNullElse(hub.progress(), before), taken);
    }

    Position from() {
        return snapshot != null
                ? snapshot.position()
                : branch.log(progress.id())
                        .position(requireNonNull(progress.bookmark()).position());
    }

    /** Hands over the applications' changes and truncations up to the present, the commits, and the rows that Millrace has evicted. */
    void read(Map<Table, Interest> interests, Consumer<Event> changes, Consumer<Note.Named> evictions) {
        readUntil(() -> false, interests, changes, evictions);
    }

    private void readUntil(
            BooleanSupplier enough,
            Map<Table, Interest> interests,
            Consumer<Event> changes,
            Consumer<Note.Named> evictions) {
        Position end = branch.peer().flushedEnd();
        if (from().covers(end)) {
            return;
        }
        try (MarkedStream stream = snapshot == null
                ? branch.follow(progress.id(), id, from(), interests)
                : branch.branch(progress.id(), id, snapshot, interests)) {
            for (Event event = null;
                    !(event instanceof Commit commit && (commit.position().covers(end) || enough.getAsBoolean())); ) {
                event = stream.next();
                if (event instanceof RowChange change && stream.isMark(change)) {
                    MarkedStream.Mark mark = stream.read(change);
                    if (mark.own() && mark.note() instanceof Note.Resend evicted) {
                        evicted.rows().forEach(evictions);
                    }
                } else if (event != null) {
                    changes.accept(event);
                }
            }
        }
    }

    /**
     * How many changes wait for each copy that has any. This takes nothing from the hub's tables, whatever has become of those. Empty if
     * some wait in a shape that their copy no longer has.
     */
    Optional<Map<TableName, Long>> count(List<Shapes.Reading> readings) {
        return count(readings, change -> {});
    }

    boolean beginsWithGap() {
        return Problem.showGap(problemsOfLog()) || failsAtOnce();
    }

    List<Problem> problemsOfLog() {
        return branch.log(progress.id()).check(progress.bookmark());
    }

    /**
     * Only reading the log shows that it is of another history, or has an event that cannot be read. Where changes wait before that, they
     * arrive first, and the run stops there again. So it does at any other failure.
     */
    private boolean failsAtOnce() {
        AtomicBoolean changed = new AtomicBoolean();
        try {
            readUntil(
                    changed::get,
                    interestsOf(Shapes.look(branch, progress, List.of()).readings()),
                    event -> changed.compareAndSet(false, !(event instanceof Commit)),
                    evicted -> {});
            return false;
        } catch (ReplicationException e) {
            if (e.kind() == ReplicationException.Kind.TRANSIENT) {
                throw e;
            }
            return e.names(Problem.RELOAD_ALL);
        }
    }

    /** Whether a process is settling it, and so has the branch's log. */
    static boolean flows(@Nullable Progress down) {
        return down != null && down.running() && down.pause() != Pause.HELD;
    }

    /** The copies for which changes wait, which it also hands over. Those in a shape that a copy no longer has could be any one's. */
    Set<TableName> withChanges(List<Shapes.Reading> readings, Consumer<RowChange> changes) {
        return readings.isEmpty()
                ? Set.of()
                : count(readings, changes)
                        .map(Map::keySet)
                        .orElseGet(() -> readings.stream()
                                .map(reading -> reading.present().name())
                                .collect(Collectors.toSet()));
    }

    private Optional<Map<TableName, Long>> count(List<Shapes.Reading> readings, Consumer<RowChange> changes) {
        Map<Table, Interest> interests = interestsOf(readings);
        Map<TableName, Long> counts = new TreeMap<>();
        Consumer<Table> counter = table -> counts.merge(table.name(), 1L, Long::sum);
        try {
            read(
                    interests,
                    event -> {
                        if (event instanceof Truncation truncation) {
                            truncation.tables().forEach(emptied -> counter.accept(emptied.table()));
                        } else if (event instanceof RowChange change) {
                            counter.accept(change.table());
                            changes.accept(change);
                        }
                    },
                    evicted -> counter.accept(branch.marksFor(interests.keySet())));
        } catch (ReplicationException e) {
            if (!e.isOfAlteredTable()) {
                throw e;
            }
            return Optional.empty();
        }
        return Optional.of(counts);
    }

    private static Map<Table, Interest> interestsOf(List<Shapes.Reading> readings) {
        Map<Table, Interest> interests = new HashMap<>();
        readings.forEach(reading -> interests.put(reading.logged(), reading.interest()));
        return interests;
    }

    @Override
    public void close() {
        Optional.ofNullable(snapshot).ifPresent(Snapshot::close);
    }
}
