package millrace.api.target;

import java.util.List;
import millrace.api.connector.Problem;

/** A destination for each source table, in the same order, and what stands in the way of writing to them. */
public record Inspection(List<Destination> destinations, List<Problem> problems) {}
