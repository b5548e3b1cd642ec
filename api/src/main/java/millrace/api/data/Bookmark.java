package millrace.api.data;

/**
 * How far a replication has come, as the target stores it.
 *
 * @param origin the source's name for the history that the position belongs to
 * @param position what {@link Position#stored()} wrote
 */
public record Bookmark(String origin, String position) {
    /** The position as {@link Position#toString()} gives it. */
    public String shown() {
        return position.split(Position.PROOF, -1)[0];
    }
}
