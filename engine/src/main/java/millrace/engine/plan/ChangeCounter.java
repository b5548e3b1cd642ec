package millrace.engine.plan;

import java.util.HashMap;
import java.util.Map;
import millrace.api.data.Operation;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.target.Tally;

/** Counts changes by table and operation. */
public final class ChangeCounter {
    private final Map<Table, long[]> counts = new HashMap<>();

    public void add(RowChange change) {
        long[] table = counts.get(change.table());
        if (table == null) {
            table = new long[Operation.values().length];
            counts.put(change.table(), table);
        }
        switch (change.operation()) {
            case INSERT -> table[0]++;
            case UPDATE -> table[1]++;
            case DELETE -> table[2]++;
        }
    }

    public int tables() {
        return counts.size();
    }

    public Map<Table, Tally> tallies() {
        Map<Table, Tally> tallies = new HashMap<>();
        counts.forEach((table, count) -> tallies.put(table, new Tally(count[0], count[1], count[2])));
        return tallies;
    }
}
