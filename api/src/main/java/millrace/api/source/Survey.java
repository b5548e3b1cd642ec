package millrace.api.source;

import java.util.List;
import java.util.Map;
import millrace.api.connector.Problem;
import millrace.api.data.Table;
import millrace.api.data.TableName;

/**
 * The wanted tables, in order of name, and what stands in the way of copying them.
 *
 * @param captureProblems what keeps the log from describing a table. Logging such a table may harm the application.
 * @param loadProblems what keeps a table's rows from being read in full
 */
public record Survey(
        String defaultSchema, List<Table> tables, List<Problem> captureProblems, List<Problem> loadProblems) {
    /** Whether its tables are others than those that had these shapes, or one {@linkplain Source#hasDrifted has drifted}. */
    public boolean hasDriftedFrom(Map<TableName, String> shapes, Source source) {
        return tables.size() != shapes.size()
                || tables.stream().anyMatch(table -> {
                    String shape = shapes.get(table.name());
                    return shape == null || (!shape.equals(table.shape()) && source.hasDrifted(table, shape));
                });
    }
}
