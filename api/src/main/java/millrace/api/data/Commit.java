package millrace.api.data;

/**
 * The end of a transaction, or news that the log has moved on with nothing for this replication.
 *
 * @param position where reading resumes once all before it is applied
 * @param epochMicros when the source stood there, by its own clock
 */
public record Commit(Position position, long epochMicros) implements Event {}
