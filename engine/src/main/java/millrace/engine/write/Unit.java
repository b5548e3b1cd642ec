package millrace.engine.write;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import millrace.api.data.Commit;
import millrace.api.data.Event;
import millrace.api.data.Operation;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.target.Counts;
import millrace.api.target.Step;
import millrace.engine.plan.NetEffect;
import millrace.engine.plan.Planner;
import millrace.engine.plan.SourceOrder;
import millrace.engine.plan.TableRules;
import millrace.engine.queue.Parcel;
import org.jspecify.annotations.Nullable;

/** A unit of work while it grows: whole transactions, or a piece of one that is larger than a unit may be. */
final class Unit {
    /** Two units are in memory at once: one that is being applied, and one that grows. */
    private static final long MAX_BYTES = 112 << 20;

    /** Inserts do not condense, so holding many of them gains nothing. */
    private static final long MAX_INSERT_BYTES = 4 << 20;

    /** When behind, a unit waits for this much, or for this long, even though the target is free. */
    private static final long WORTHWHILE_BYTES = 16 << 20;

    private static final long LINGER_NANOS = Duration.ofMillis(250).toNanos();

    private final Map<Table, TableRules> rules;
    private final Planner planner;
    private final List<Parcel> parcels = new ArrayList<>();
    private final Map<Table, long[]> operations = new HashMap<>();
    private long bytes;
    private boolean onlyInserts = true;
    private long firstEventNanos;
    private boolean behind;
    private @Nullable Commit end;

    Unit(Map<Table, TableRules> rules) {
        this.rules = rules;
        this.planner = new NetEffect(rules);
    }

    void add(Parcel parcel) {
        end = parcel.end();
        behind = parcel.behind();
        if (parcel.events().isEmpty()) {
            return;
        }
        if (parcels.isEmpty()) {
            firstEventNanos = System.nanoTime();
        }
        parcels.add(parcel);
        bytes += parcel.bytes();
        for (Event event : parcel.events()) {
            planner.add(event);
            if (event instanceof RowChange change) {
                count(change);
            }
        }
    }

    private void count(RowChange change) {
        long[] counts = operations.get(change.table());
        if (counts == null) {
            counts = new long[Operation.values().length];
            operations.put(change.table(), counts);
        }
        switch (change.operation()) {
            case INSERT -> counts[0]++;
            case UPDATE -> counts[1]++;
            case DELETE -> counts[2]++;
        }
        onlyInserts &= change.operation() == Operation.INSERT;
    }

    /** The commit that it ends at, or null if it is empty or ends inside a transaction. */
    @Nullable
    Commit end() {
        return end;
    }

    boolean hasEvents() {
        return !parcels.isEmpty();
    }

    boolean isBehind() {
        return behind;
    }

    boolean isFull() {
        return bytes >= (onlyInserts ? MAX_INSERT_BYTES : MAX_BYTES);
    }

    /** Whether a free target should take it now. */
    boolean isRipe() {
        return hasEvents()
                && (!behind || bytes >= WORTHWHILE_BYTES || System.nanoTime() - firstEventNanos > LINGER_NANOS);
    }

    List<Step> plan() {
        return planner.finish();
    }

    List<Step> planInSourceOrder() {
        Planner serial = new SourceOrder(rules);
        parcels.forEach(parcel -> parcel.events().forEach(serial::add));
        return serial.finish();
    }

    void addCountsTo(Map<Table, Counts> totals) {
        operations.forEach((table, counts) ->
                totals.merge(table, new Counts(counts[0], counts[1], counts[2], 0, 0, 0), Counts::plus));
    }
}
