package millrace.api.target;

import java.util.Map;
import millrace.api.data.Operation;
import millrace.api.data.Table;

/** A number for each operation. */
public record Tally(long inserts, long updates, long deletes) {
    public static final Tally NONE = new Tally(0, 0, 0);

    public static Tally of(Operation operation, long count) {
        return switch (operation) {
            case INSERT -> new Tally(count, 0, 0);
            case UPDATE -> new Tally(0, count, 0);
            case DELETE -> new Tally(0, 0, count);
        };
    }

    public Tally plus(Tally other) {
        return new Tally(inserts + other.inserts, updates + other.updates, deletes + other.deletes);
    }

    public Tally minus(Tally other) {
        return new Tally(inserts - other.inserts, updates - other.updates, deletes - other.deletes);
    }

    public boolean hasOnlyInserts() {
        return updates == 0 && deletes == 0;
    }

    public long total() {
        return inserts + updates + deletes;
    }

    /** Adds each table's tally in {@code more} to its sum. */
    public static void addAll(Map<Table, Tally> sums, Map<Table, Tally> more) {
        more.forEach((table, tally) -> sums.merge(table, tally, Tally::plus));
    }
}
