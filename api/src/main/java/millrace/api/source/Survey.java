package millrace.api.source;

import java.util.List;
import millrace.api.connector.Problem;
import millrace.api.data.Table;

/**
 * The wanted tables, in order of name, and what stands in the way of copying them.
 *
 * @param captureProblems what keeps the log from describing a table. Logging such a table may harm the application.
 * @param loadProblems what keeps a table's rows from being read in full
 */
public record Survey(
        String defaultSchema, List<Table> tables, List<Problem> captureProblems, List<Problem> loadProblems) {}
