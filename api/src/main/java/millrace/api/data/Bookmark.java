package millrace.api.data;

/**
 * How far a replication has come, as the target stores it.
 *
 * @param origin the source's name for the history that the position belongs to
 * @param position what {@link Position#toString()} wrote
 */
public record Bookmark(String origin, String position) {}
