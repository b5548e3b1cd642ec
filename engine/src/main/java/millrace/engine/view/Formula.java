package millrace.engine.view;

import java.util.Collection;
import java.util.Collections;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.engine.script.Layout;
import millrace.engine.setup.Expression;
import org.jspecify.annotations.Nullable;

/** An expression that is bound to a table. */
final class Formula {
    final Expression.Bound bound;

    private final String label;
    private final Table table;
    private final Layout layout;
    private final int[] inputs;
    private final boolean secret;

    /** The label is its key in the file. No message shows a value of a column that is {@code excluded}. */
    Formula(String label, Expression.Bound bound, Table table, Layout layout, Collection<String> excluded) {
        this.label = label;
        this.bound = bound;
        this.table = table;
        this.layout = layout;
        this.inputs = bound.inputs().stream().mapToInt(Integer::intValue).toArray();
        this.secret = !Collections.disjoint(table.namesOf(bound.inputs()), excluded);
    }

    /** Whether the row has every value that it reads. */
    boolean canRead(Row row) {
        return lackedIn(row) < 0;
    }

    /** The first column that it reads and the row lacks, or -1. */
    int lackedIn(Row row) {
        for (int column : inputs) {
            if (row.length(row.cell(column)) == Row.ABSENT) {
                return column;
            }
        }
        return -1;
    }

    /** For one of the change's rows. */
    @Nullable
    Object of(Row row, RowChange change) {
        try {
            return bound.evaluate(column -> table.value(row, column));
        } catch (IllegalArgumentException e) {
            throw ReplicationException.stop(new Problem(
                    null,
                    label + " has no value for " + layout.describe(change) + (secret ? "" : ": " + e.getMessage()),
                    "make the expression hold for that row too, and run again"));
        }
    }
}
