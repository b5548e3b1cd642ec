package millrace.api.target;

import java.time.Duration;

/**
 * How a target has to be written to.
 *
 * @param writers how many connections may write at once
 * @param cycle when there is no backlog, the time that changes are gathered for, during which others can use the database
 * @param everyChange whether it keeps changes and no rows, and so has to get each one, whole and in source order
 * @param tablesInUnit how many tables a unit of work may have before it takes no more transactions
 */
public record Pace(int writers, Duration cycle, boolean everyChange, int tablesInUnit) {
    /** That of a server. */
    public static final Pace FREE = new Pace(Integer.MAX_VALUE, Duration.ZERO);

    public static final Pace ONE_WRITER = new Pace(1, Duration.ZERO);

    /** That of a target that keeps rows. */
    public Pace(int writers, Duration cycle) {
        this(writers, cycle, false);
    }

    /** That of a target to which a transaction over many tables is no burden. */
    public Pace(int writers, Duration cycle, boolean everyChange) {
        this(writers, cycle, everyChange, Integer.MAX_VALUE);
    }
}
