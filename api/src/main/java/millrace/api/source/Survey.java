package millrace.api.source;

import java.util.List;
import millrace.api.connector.Problem;
import millrace.api.data.Table;

/** The wanted tables, in order of name, and what stands in the way of capturing them. */
public record Survey(List<Table> tables, List<Problem> problems) {}
