package millrace.sql;

import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.target.Destination;

/** Names rows in messages. */
final class RowNames {
    private RowNames() {}

    /** As in {@code the row (id)=(7) of public.orders}. */
    static String of(Destination destination, RowChange change) {
        return "the row " + key(destination, change) + " of " + destination.name();
    }

    static String key(Destination destination, RowChange change) {
        return key(destination, change.identity());
    }

    static String key(Destination destination, Row row) {
        return destination.table().describe(row, destination.identifyingColumns());
    }
}
