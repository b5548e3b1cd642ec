package millrace.api.data;

import java.util.OptionalLong;

/**
 * A place between two transactions in a source's log. Only its connector looks inside. {@code toString} gives its
 * text. {@code Log.position} reads that back, and the {@linkplain #stored() stored} one.
 */
public interface Position {
    /** What follows this in a stored position is not shown. */
    String PROOF = " last=";

    /** Whether every transaction before {@code other} is before this position too. */
    boolean covers(Position other);

    /** The form to resume from. It may end in a {@link #PROOF}, by which the source can tell that its history is still the same. */
    default String stored() {
        return toString();
    }

    /** What people are told, where that is less than {@code toString}. It cannot be read back. */
    default String brief() {
        return toString();
    }

    /** The same as one number, where the source's own users know it as one. */
    default OptionalLong asNumber() {
        return OptionalLong.empty();
    }
}
