package millrace.engine.write;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Supplier;
import millrace.api.data.Commit;
import millrace.api.data.Event;
import millrace.api.data.Operation;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.target.Outcome;
import millrace.api.target.Tally;
import millrace.engine.plan.ChangeCounter;
import millrace.engine.plan.Division;
import millrace.engine.plan.Planner;
import millrace.engine.plan.Share;
import millrace.engine.plan.Strategy;
import millrace.engine.plan.TableRules;
import millrace.engine.queue.Parcel;
import org.jspecify.annotations.Nullable;

/** A unit of work while it grows: whole transactions, or a piece of one that is larger than a unit may be. */
final class Unit {
    /** A unit of this much waits for no cycle, and is worth a second connection. */
    private static final long WORTHWHILE_BYTES = 4 << 20;

    /** When behind, a unit waits for this much, or for this long, even though the target is free. */
    private static final long LINGER_BYTES = 12 << 20;

    private static final long LINGER_NANOS = Duration.ofMillis(200).toNanos();

    /** Fewer changes are done sooner than a second connection could commit. */
    private static final int WORTH_DIVIDING = 16;

    /** Units that overlap are this many times smaller: there are three, and the collector has less to walk. */
    private static final int OVERLAP_FRACTION = 3;

    /** Overlapping doubles a table's statements, which with fewer changes cost more than their rows. */
    private static final int OVERLAP_CHANGES_PER_TABLE = 2_500;

    private static final int SLICE_EVENTS = 10_000;

    private final Tables tables;
    private final Map<Table, TableRules> rules;
    private final ApplySettings settings;
    private final Planner planner;
    private final List<Event> events = new ArrayList<>();
    private final List<Slice.End> sliceEnds = new ArrayList<>();
    private final ChangeCounter counter = new ChangeCounter();
    private final OptionalLong begun;
    private long bytes;
    private int uncondensed;
    private boolean onlyInserts = true;
    /** Whether it holds a truncation or a cascade. */
    private boolean truncates;

    private long firstEventNanos;
    private int lastSliceEnd;
    private @Nullable Commit end;
    private @Nullable Commit afterLastChange;

    /** The rules, and what a unit asks of them all. */
    private record Tables(Map<Table, TableRules> rules, boolean someKeepOrder, boolean allStandAlone) {
        Tables(Map<Table, TableRules> rules) {
            this(
                    rules,
                    rules.values().stream().anyMatch(TableRules::keepsSourceOrder),
                    rules.values().stream().allMatch(TableRules::standsAlone));
        }
    }

    /** The first unit of a run. If it is the rest of a parallel one, it ends at its first commit and is not divided. */
    Unit(Map<Table, TableRules> rules, ApplySettings settings, boolean isRest) {
        this(new Tables(rules), settings, isRest ? OptionalLong.of(0) : OptionalLong.empty());
    }

    /** If it goes on with a transaction that is begun, {@code begun} counts that one's changes in earlier units. */
    private Unit(Tables tables, ApplySettings settings, OptionalLong begun) {
        this.tables = tables;
        this.rules = tables.rules();
        this.settings = settings;
        this.planner = settings.strategy().planner(rules);
        this.begun = begun;
    }

    /** Adds any event but a commit. */
    void add(Event event) {
        if (events.isEmpty()) {
            firstEventNanos = System.nanoTime();
        }
        events.add(event);
        bytes += Parcel.weight(event);
        end = null;
        afterLastChange = null;
        planner.add(event);
        if (event instanceof RowChange change) {
            counter.add(change);
            if (change.operation() != Operation.INSERT && !change.table().kind().appends()) {
                onlyInserts = false;
                uncondensed += tables.someKeepOrder()
                                && requireNonNull(rules.get(change.table())).keepsSourceOrder()
                        ? 1
                        : 0;
            }
        } else {
            truncates = true;
        }
    }

    void endTransaction(Commit commit) {
        end = commit;
        afterLastChange = afterLastChange == null ? commit : afterLastChange;
        if (events.size() - lastSliceEnd >= SLICE_EVENTS) {
            lastSliceEnd = events.size();
            sliceEnds.add(new Slice.End(lastSliceEnd, commit));
        }
    }

    /** The commit that it ends at, or null if it is empty or ends inside a transaction. */
    @Nullable
    Commit end() {
        return end;
    }

    int size() {
        return events.size();
    }

    int tables() {
        return counter.tables();
    }

    boolean hasEvents() {
        return !events.isEmpty();
    }

    /** Inserts do not condense, so a unit of nothing else need only be large enough to pay for its round trips. */
    boolean isFull(long insertBytes) {
        if (end != null
                && (begun.isPresent()
                        || events.size() >= settings.threshold()
                        || (bytes >= settings.unitBytes() / OVERLAP_FRACTION && mayOverlap())
                        || uncondensed >= ApplySettings.ORDERED_THRESHOLD)) {
            return true;
        }
        // Parallel connections also pay for the wait for each other at its end.
        int factor = settings.strategy().isParallel() ? 2 * settings.connections() : 1;
        return bytes >= settings.unitBytes() || (onlyInserts && bytes >= insertBytes * factor && mayCloseHere());
    }

    /** Whether a free target should take it now. */
    boolean isRipe(boolean behind) {
        if (!hasEvents() || !mayCloseHere()) {
            return false;
        }
        long patience = Math.max(behind ? LINGER_NANOS : 0, settings.cycle().toNanos());
        return bytes >= (behind ? LINGER_BYTES : WORTHWHILE_BYTES) || System.nanoTime() - firstEventNanos >= patience;
    }

    /** Whether it is worth a second connection while the first is busy, though it has room for more. */
    boolean isWorthOverlapping() {
        return bytes >= WORTHWHILE_BYTES && mayOverlap();
    }

    private boolean mayOverlap() {
        return tables.allStandAlone()
                && settings.strategy() == Strategy.NET_EFFECT
                && settings.connections() > 1
                && end != null
                && begun.isEmpty()
                && !truncates
                && hasEvents()
                && events.size() >= Math.min(settings.threshold(), OVERLAP_CHANGES_PER_TABLE * counter.tables());
    }

    /**
     * A piece of a transaction is cut early only under the default plan. Any other has to see the whole of it, if it fits,
     * to divide it or to know whether it is past the cap.
     */
    private boolean mayCloseHere() {
        return end != null
                || begun.isPresent()
                || isPastCap()
                || (settings.strategy() == Strategy.NET_EFFECT
                        && settings.threshold() >= ApplySettings.DEFAULT.threshold());
    }

    private boolean isPastCap() {
        return begun.orElse(0) + events.size() > settings.cap();
    }

    /** The unit that comes after it. */
    Unit next() {
        return new Unit(
                tables,
                settings,
                end == null ? OptionalLong.of(begun.orElse(0) + events.size()) : OptionalLong.empty());
    }

    Plan close() {
        Map<Table, Tally> changes = counter.tallies();
        Supplier<List<Slice>> slices = () -> Slice.cut(rules, events, sliceEnds, end);
        if (settings.strategy() == Strategy.SERIAL) {
            return new Plan.InOrder(new Slice(planner.finish(), changes, end), null);
        }
        if (isPastCap()) {
            return new Plan.InOrder(Slice.inSourceOrder(rules, events, end), Outcome.OVERSIZED);
        }
        Slice whole = new Slice(planner.finish(), changes, end);
        if (!settings.strategy().isParallel() || settings.connections() == 1 || events.size() < WORTH_DIVIDING) {
            Plan.Reordered alone = new Plan.Reordered(whole, slices, null);
            return mayOverlap() ? new Plan.Overlapping(alone, events) : alone;
        }
        if (afterLastChange == null || begun.isPresent() || truncates) {
            Outcome ofPiece = end == null || begun.orElse(0) > 0 ? Outcome.OVERSIZED : null;
            return new Plan.Reordered(whole, slices, truncates ? Outcome.TRUNCATION : ofPiece);
        }
        List<Share> shares = new Division(rules, events, changes, whole.steps(), settings.connections())
                .shares(settings.strategy() == Strategy.PARALLEL_BY_HASH);
        return shares.size() == 1
                ? new Plan.Reordered(whole, slices, Outcome.INDIVISIBLE)
                : new Plan.Divided(shares, afterLastChange.position(), whole, slices);
    }
}
