package millrace.api.target;

import millrace.api.data.Operation;

/** Source changes applied to a table, and how many of each kind had to be converted. */
public record Counts(
        long inserts,
        long updates,
        long deletes,
        long compensatedInserts,
        long compensatedUpdates,
        long compensatedDeletes) {
    public static final Counts NONE = new Counts(0, 0, 0, 0, 0, 0);

    public static Counts compensated(Operation operation, long count) {
        return switch (operation) {
            case INSERT -> new Counts(0, 0, 0, count, 0, 0);
            case UPDATE -> new Counts(0, 0, 0, 0, count, 0);
            case DELETE -> new Counts(0, 0, 0, 0, 0, count);
        };
    }

    public Counts plus(Counts other) {
        return new Counts(
                inserts + other.inserts,
                updates + other.updates,
                deletes + other.deletes,
                compensatedInserts + other.compensatedInserts,
                compensatedUpdates + other.compensatedUpdates,
                compensatedDeletes + other.compensatedDeletes);
    }

    public long changes() {
        return inserts + updates + deletes;
    }

    public long compensations() {
        return compensatedInserts + compensatedUpdates + compensatedDeletes;
    }
}
