package millrace.postgres.capture;

import static java.util.Objects.requireNonNullElse;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import millrace.api.data.Column;
import millrace.api.data.Table;
import millrace.postgres.values.PostgresType;
import org.jspecify.annotations.Nullable;

/** How the log's description of a table or a partition maps onto the table's columns, or why it does not. */
final class RelationMap {
    /** A column as the log describes it. */
    record LoggedColumn(String name, long type, int modifier, boolean identifies) {}

    private final Table table;
    private final int[] sources;
    private final byte[] forms;
    private @Nullable String mismatch;

    RelationMap(Table table, List<LoggedColumn> logged, boolean fullIdentity) {
        this.table = table;
        this.sources = new int[table.columns().size()];
        this.forms = new byte[logged.size()];
        Map<String, Integer> unmatched = new HashMap<>();
        for (int source = 0; source < logged.size(); source++) {
            unmatched.put(logged.get(source).name(), source);
        }
        for (int index = 0; index < sources.length; index++) {
            Column column = table.columns().get(index);
            PostgresType type = (PostgresType) column.type();
            int source = requireNonNullElse(unmatched.remove(column.name()), -1);
            sources[index] = source;
            if (source < 0) {
                mismatch = type.logged() ? "the column " + column.name() + " was dropped or renamed" : mismatch;
                continue;
            }
            forms[source] = (byte) (type.asText() ? 't' : 'b');
            if (logged.get(source).type() != type.oid() || logged.get(source).modifier() != type.modifier()) {
                mismatch = "the column " + column.name() + " has another type";
            } else if (table.key().contains(index) && !logged.get(source).identifies()) {
                mismatch = "the column " + column.name() + " left its replica identity";
            }
        }
        if (!unmatched.isEmpty()) {
            mismatch = "it has the new column " + String.join(", ", unmatched.keySet());
        } else if (table.key().isEmpty() && !fullIdentity) {
            mismatch = "it lost REPLICA IDENTITY FULL";
        }
    }

    Table table() {
        return table;
    }

    /** For each of the table's columns, its place in a logged tuple, or -1. */
    int[] sources() {
        return sources;
    }

    /** For each logged column, the tag that its values must carry. */
    byte[] forms() {
        return forms;
    }

    @Nullable
    String mismatch() {
        return mismatch;
    }
}
