package millrace.engine.setup;

import java.util.List;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Table;
import millrace.engine.report.Words;

/** Refuses more tables and columns than the heap can describe, which would otherwise run out only after a long set-up. */
final class Capacity {
    /** For both ends' descriptions of a column, and one more survey of the source beside them. */
    private static final long COLUMN_BYTES = 3 << 10;

    private static final int COLUMNS_FOR_A_TABLE = 10;

    private Capacity() {}

    static void confirm(List<Table> tables) {
        long columns =
                tables.stream().mapToLong(table -> table.columns().size()).sum();
        long needed = (columns + (long) tables.size() * COLUMNS_FOR_A_TABLE) * COLUMN_BYTES;
        if (needed > Runtime.getRuntime().maxMemory()) {
            throw ReplicationException.stop(new Problem(
                    null,
                    Words.count(tables.size(), "table") + " with " + Words.count(columns, "column")
                            + " are more than Millrace has memory for",
                    "allow more, as in MILLRACE_JAVA_OPTS=-Xmx" + (2 + ((2 * needed) >> 30))
                            + "g, or divide the tables among several replications by `tables`"));
        }
    }
}
