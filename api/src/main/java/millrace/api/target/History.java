package millrace.api.target;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What is known of how a copy came by its rows, and of when it disagreed with the source.
 *
 * @param catchUpUntil the position up to which compensation counts as catch-up, or null if none does
 * @param catchUpBegan when the table was last loaded, started without a load, or resumed after what may have been one
 * @param fetchedUntil up to this position, a row of the copy may hold a value that was fetched ahead of the log
 * @param unfitValues how many values were stored as NULL, since their columns could not hold them
 */
public record History(
        Origin origin,
        @Nullable String catchUpUntil,
        @Nullable Instant catchUpBegan,
        @Nullable Instant catchUpSeen,
        @Nullable Instant lastingSeen,
        @Nullable String fetchedUntil,
        long unfitValues) {
    public static final History NONE = new History(Origin.UNKNOWN, null, null, null, null, null, 0);

    /** Whether there has been lasting compensation since it was last loaded, started without a load, or resumed. */
    public boolean stillCompensates(Counts counts) {
        return counts.lasting().total() > 0
                && (catchUpBegan == null || (lastingSeen != null && lastingSeen.isAfter(catchUpBegan)));
    }

    /** Where the copy's first rows came from. */
    public enum Origin {
        /** Millrace loaded them, and went on from their exact position. */
        LOADED,
        /** It was started without a load. */
        NOT_LOADED,
        UNKNOWN
    }

    /** How a table starts, or starts over. */
    public record Start(Origin origin, String catchUpUntil) {}
}
