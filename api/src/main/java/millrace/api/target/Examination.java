package millrace.api.target;

import java.util.List;

/**
 * What the target can tell about a copy, beyond what a run needs.
 *
 * @param columns the names of all that it has. Empty if the target keeps none.
 * @param primaryKey the names of its columns, which need not be the source's
 * @param otherWriters in words, each session, subscription or other replication that is seen to write to it
 */
public record Examination(List<String> columns, List<String> primaryKey, List<String> otherWriters) {}
