package millrace.engine.verify;

import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import millrace.api.data.Cascade;
import millrace.api.data.Commit;
import millrace.api.data.Event;
import millrace.api.data.Operation;
import millrace.api.data.Position;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.data.Truncation;
import millrace.api.source.ChangeStream;
import millrace.engine.compare.Prints;
import millrace.engine.plan.Reach;
import org.jspecify.annotations.Nullable;

/** The rows that the log changes between two positions. Only those can differ in a sound copy that stands at the other one. */
final class InFlight {
    /** For all tables together. */
    private static final int MOST_ROWS = 8 << 20;

    /** These take far more memory each. Any more are left out altogether. */
    private static final int MOST_IN_PART = 1 << 18;

    private final Map<Table, Prints> prints;
    private final Reach reach;
    private final Map<Table, Touched> touched = new HashMap<>();

    /** Tables that changed in ways that name no rows. */
    private final Set<Table> unsettled = new HashSet<>();

    private int rows;
    private int inPart;

    InFlight(Map<Table, Prints> prints, List<Table> all) {
        this.prints = prints;
        this.reach = new Reach(all);
    }

    void read(ChangeStream stream, Position until) {
        Event event;
        do {
            event = stream.next();
            take(event);
        } while (!(event instanceof Commit commit && commit.position().covers(until)));
    }

    void take(@Nullable Event event) {
        if (event instanceof RowChange change && prints.containsKey(change.table())) {
            add(change, prints.get(change.table()));
        } else if (event instanceof Truncation truncation) {
            truncation.tables().forEach(emptied -> unsettled.add(emptied.table()));
        } else if (event instanceof Cascade cascade) {
            unsettled.addAll(reach.of(cascade));
        }
    }

    /** Whether every row of it that may differ for the time being is known. */
    boolean isSettled(Table table) {
        return !unsettled.contains(table);
    }

    Touched of(Table table) {
        return touched.computeIfAbsent(table, unused -> new Touched());
    }

    private void add(RowChange change, Prints ofTable) {
        OptionalLong from = ofTable.ofLogged(change.identity());
        OptionalLong to = change.before() == null || change.after() == null ? from : ofTable.ofLogged(change.newRow());
        if (from.isEmpty() || to.isEmpty() || rows >= MOST_ROWS) {
            unsettled.add(change.table());
            return;
        }
        Touched some = of(change.table());
        if (!from.equals(to)) {
            some.add(to.getAsLong());
            rows++;
        } else if (change.operation() == Operation.UPDATE && !change.table().hasNetChanges() && inPart < MOST_IN_PART) {
            BitSet unsent = ofTable.unsent(change.newRow());
            if (!unsent.isEmpty()) {
                inPart += some.addInPart(from.getAsLong(), unsent) ? 1 : 0;
                return;
            }
        }
        some.add(from.getAsLong());
        rows++;
    }
}
