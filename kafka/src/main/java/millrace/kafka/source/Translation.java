package millrace.kafka.source;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Event;
import millrace.api.data.Operation;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.data.Slabs;
import millrace.api.data.Table;
import millrace.api.data.Transaction;
import millrace.api.data.Truncation;
import millrace.kafka.source.envelope.Envelope;
import millrace.kafka.source.envelope.Envelope.Kind;
import millrace.kafka.source.envelope.Layout;
import millrace.kafka.source.envelope.Unreadable;
import org.jspecify.annotations.Nullable;

/** Makes one table's events from its topic's records, and knows the place that they reach. */
final class Translation {
    static final String START_ANEW = Problem.RELOAD + ", which replays its topic";

    static final String LOG_WHOLE_ROWS =
            "have the source log whole rows (in PostgreSQL, REPLICA IDENTITY FULL), have the"
                    + " producer write every row anew into a new topic of that name, and " + Problem.RELOAD;
    private static final int MOST_FITTINGS = 1024;

    final Merge merge;
    private final Table table;

    /** Null if the topic or a copy has a key, which makes a repeat harmless. */
    private final @Nullable Repeats repeats;

    private final Shape shape;
    private final Place from;
    private final int partitions;
    private final Scope scope;
    private final Consumer<Shape> outgrown;
    private final Consumer<Event> events;
    private final Slabs slabs = new Slabs();

    /** For the layouts that have proved to fit the table as it is, and for those that are taken only in older records. */
    private final IdentityHashMap<Layout, Fitting> present = new IdentityHashMap<>();

    private final Map<FormerNames, IdentityHashMap<Layout, Fitting>> older = new HashMap<>();
    private Moment latest;
    private Moment truncated;
    private Transaction transaction = Transaction.NONE;

    /** A delete that begins a change of key, and the place before it. The insert that ends it may lack values. */
    private @Nullable RowChange moving;

    private @Nullable Place beforeMove;

    /**
     * @param keyless whether neither the topic nor a copy has a key
     * @param outgrown is told of the table's next shape, just before the stream fails for it
     */
    Translation(
            Table table,
            boolean keyless,
            Place from,
            int partitions,
            Scope scope,
            Merge merge,
            Consumer<Shape> outgrown,
            Consumer<Event> events) {
        this.table = table;
        this.repeats = keyless ? new Repeats(scope, partitions, from.frontiers()) : null;
        this.shape = Shape.of(table);
        this.from = from;
        this.partitions = partitions;
        this.scope = scope;
        this.merge = merge;
        this.outgrown = outgrown;
        this.events = events;
        this.latest = from.latest();
        this.truncated = from.truncated();
    }

    /** Takes all records whose turn has come. One that it fails at stays ahead of the place. */
    void advance() {
        for (Entry entry = merge.peek(); entry != null; entry = merge.peek()) {
            try {
                take(entry, entry.envelope());
            } catch (Unreadable e) {
                throw ReplicationException.stop(entry.spot().problem(e).about(table.name()));
            }
            merge.pass(entry);
        }
    }

    String topicId() {
        return from.id();
    }

    Place place() {
        return moving != null
                ? requireNonNull(beforeMove)
                : from.at(
                        merge.offsets(),
                        latest,
                        truncated,
                        merge.compaction.thinnedNanos(),
                        repeats == null ? Map.of() : repeats.frontiers());
    }

    private void take(Entry entry, Envelope envelope) {
        if (moving != null && !(entry.rekeyed() && envelope.kind() == Kind.INSERT)) {
            events.accept(moving);
            moving = null;
        }
        Envelope.Origin origin = envelope.origin();
        if (origin != null) {
            enter(origin);
        }
        Moment moment = partitions == 1 ? Moment.at(entry.nanos()) : entry.moment();
        if (envelope.kind() == Kind.TRUNCATE) {
            truncate(entry, moment);
        } else if (envelope.kind() == Kind.TOMBSTONE) {
            bury(entry, envelope);
        } else if (partitions == 1 || !moment.isUndoneBy(truncated)) {
            if (repeats == null) {
                apply(entry, moment);
            } else if (!repeats.passesOver(entry)) {
                if (repeats.opensSnapshot(entry)) {
                    makeWayForSnapshot(entry, moment);
                }
                apply(entry, moment);
                repeats.noteApplied(entry);
            }
        }
    }

    private void apply(Entry entry, Moment moment) {
        change(entry, entry.envelope(), fittingFor(entry, entry.envelope().layout()));
        latest = latest.isBefore(moment) ? moment : latest;
    }

    private void enter(Envelope.Origin origin) {
        if (!origin.table().equals(shape.subject().table())) {
            throw Unreadable.malformed("it is of the table " + origin.table() + ", and a topic has to hold one table");
        }
        if (origin.epochMicros() != transaction.commitEpochMicros()
                || origin.transaction() != transaction.id()
                || transaction.end() == null) {
            transaction = new Transaction(origin.transaction(), origin.epochMicros(), Offsets.BEYOND);
        }
    }

    private boolean seesOnlySomePartitions() {
        return partitions > 1 && scope.isShared();
    }

    private void truncate(Entry entry, Moment moment) {
        if (seesOnlySomePartitions()) {
            if (scope.names("accept", entry.spot())) {
                return;
            }
            throw new Unreadable(
                    "it truncates the table, and the topic's partitions are applied each by itself",
                    "apply this topic with `millrace run`, or give it one partition. To pass over the truncation, add accept="
                            + entry.spot() + " to the source's address");
        }
        // One that is older than the last is covered by that. After one that is sent again, so are the newer rows.
        if (partitions > 1 && (moment.equals(truncated) || moment.isUndoneBy(truncated))) {
            return;
        }
        if (partitions > 1 && moment.isBefore(latest) && !moment.repeats(truncated)) {
            throw new Unreadable("it truncates the table, and came after newer rows in another partition", START_ANEW);
        }
        empty(moment);
    }

    private void empty(Moment moment) {
        events.accept(new Truncation(Truncation.Emptied.whole(List.of(table)), transaction));
        truncated = moment;
        latest = Moment.NEVER;
        if (repeats != null) {
            repeats.forget();
        }
    }

    /** With no key, a snapshot's rows would come on top of those that earlier records brought. It may also be of only some rows. */
    private void makeWayForSnapshot(Entry entry, Moment moment) {
        // Another partition may have given later rows of this very snapshot.
        if (!Moment.SOME_TIME.isBefore(latest) || (partitions > 1 && !latest.isBefore(moment))) {
            return;
        }
        String cause = "it begins a snapshot of a table with no key, whose rows the copy would then have twice";
        if (seesOnlySomePartitions()) {
            throw new Unreadable(cause, "apply this topic with `millrace run`");
        }
        if (!scope.names("accept", entry.spot())) {
            throw new Unreadable(
                    cause,
                    "if that snapshot is of the whole table, add accept=" + entry.spot()
                            + " to the source's address, which takes the record for a truncation too."
                            + " Otherwise give the table a `key`");
        }
        // A snapshot locks nobody out, so a change that comes after it may lie before it in the log.
        empty(Moment.at(moment.nanos()));
    }

    private void bury(Entry entry, Envelope tombstone) {
        Object[] key = tombstone.before();
        if (key != null && !table.key().isEmpty()) {
            Transaction last = new Transaction(0, transaction.commitEpochMicros(), Offsets.BEYOND);
            events.accept(new RowChange(
                    table, Operation.DELETE, fitOlder(entry, tombstone.layout()).key(key), null, last));
        }
    }

    private void change(Entry entry, Envelope envelope, Fitting fitting) {
        Object[] before = envelope.before();
        Row old = null;
        if (envelope.kind() == Kind.DELETE
                || (envelope.kind() == Kind.UPDATE && table.key().isEmpty())) {
            if (before == null) {
                throw new Unreadable("it lacks the old row, by which the copy's has to be found", LOG_WHOLE_ROWS);
            }
            old = table.key().isEmpty() ? complete(fitting.whole(before)) : fitting.key(before);
        }
        if (envelope.kind() == Kind.DELETE) {
            RowChange delete = new RowChange(table, Operation.DELETE, old, null, transaction);
            if (entry.rekeyed() && !seesOnlySomePartitions()) {
                beforeMove = place();
                moving = delete;
            } else {
                events.accept(delete);
            }
            return;
        }
        Row row = fitting.whole(requireNonNull(envelope.after()));
        if (entry.nanos() <= merge.compaction.thinnedNanos()
                && row.hasAbsentCell()
                && !scope.names("accept", entry.spot())) {
            throw new Unreadable(
                    "it has the marker of an unsent value, and compaction may have removed the record that had that value",
                    LOG_WHOLE_ROWS + ". To keep the copy's value, add accept=" + entry.spot()
                            + " to the source's address");
        }
        if (row.hasAbsentCell()) {
            scope.markers().note(table.name(), entry.gone());
        }
        if (moving != null) {
            events.accept(new RowChange(table, Operation.UPDATE, moving.before(), row, transaction));
            moving = null;
        } else if (envelope.kind() == Kind.INSERT) {
            events.accept(new RowChange(table, Operation.INSERT, null, complete(row), transaction));
        } else {
            events.accept(
                    new RowChange(table, Operation.UPDATE, old, old == null ? row : row.filledFrom(old), transaction));
        }
    }

    private Row complete(Row row) {
        if (row.hasAbsentCell()) {
            throw new Unreadable(
                    "it has the marker of an unsent value in the column "
                            + table.columns()
                                    .get(row.marked(Row.ABSENT).nextSetBit(0))
                                    .name()
                            + ", where the value is needed",
                    LOG_WHOLE_ROWS);
        }
        return row;
    }

    private Fitting fittingFor(Entry entry, Layout layout) {
        Fitting fitting = present.get(layout);
        if (fitting != null) {
            return fitting;
        }
        if (shape.era().isAfter(entry.spot(), entry.nanos()) || repeatsOlder(entry, layout)) {
            return fitOlder(entry, layout);
        }
        Optional<Shape> next = new Reshaping(scope, shape, layout, entry.spot(), place()).at(entry.moment());
        if (next.isPresent()) {
            outgrown.accept(next.get());
            throw ReplicationException.changed(table.name());
        }
        return fit(present, layout, FormerNames.NONE);
    }

    /** A shared copy cannot follow a repeat back and forth, since it loses no column. */
    private boolean repeatsOlder(Entry entry, Layout layout) {
        return scope.isShared()
                && entry.moment().isLoggedBefore(shape.era().moment())
                && shape.names().containsAll(layout.names());
    }

    private Fitting fitOlder(Entry entry, Layout layout) {
        FormerNames inUse = shape.formerNames().at(entry.spot(), entry.nanos());
        return fit(older.computeIfAbsent(inUse, unused -> new IdentityHashMap<>()), layout, inUse);
    }

    private Fitting fit(IdentityHashMap<Layout, Fitting> known, Layout layout, FormerNames inUse) {
        if (known.size() > MOST_FITTINGS) {
            known.clear();
        }
        return known.computeIfAbsent(layout, unused -> new Fitting(shape, layout, inUse, slabs));
    }
}
