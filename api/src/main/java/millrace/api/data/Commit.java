package millrace.api.data;

import org.jspecify.annotations.Nullable;

/**
 * The end of a transaction, or news that the log has moved on with nothing for this replication.
 *
 * @param position where reading resumes once all before it is applied
 * @param transaction null if no transaction ends here
 */
public record Commit(Position position, @Nullable Transaction transaction) implements Event {}
