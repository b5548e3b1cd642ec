package millrace.api.data;

import java.util.OptionalLong;

/**
 * A place between two transactions in a source's log. Only its connector looks inside. {@code toString} gives the form
 * that is stored and shown, which {@code Source.position} reads back.
 */
public interface Position {
    /** Whether every transaction before {@code other} is before this position too. */
    boolean covers(Position other);

    /** The same as one number, where the source's own users know it as one. */
    default OptionalLong asNumber() {
        return OptionalLong.empty();
    }
}
