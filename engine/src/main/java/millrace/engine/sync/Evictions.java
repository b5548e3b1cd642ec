package millrace.engine.sync;

import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.TableName;

/** Tells evictions that settle from those that go round in a circle. */
final class Evictions {
    /** So many with no change between them are a circle. */
    private static final int MOST_IDLE = 50;

    private long trafficAtLast;
    private int idle;
    private volatile boolean any;

    /** The {@code traffic} is a count that rises with each change of either side. */
    void note(TableName table, long traffic) {
        idle = traffic == trafficAtLast ? idle + 1 : 0;
        trafficAtLast = traffic;
        any = true;
        if (idle > MOST_IDLE) {
            throw ReplicationException.stop(
                    new Problem(
                            table,
                            "it has rows that a unique index of its copy takes for equal",
                            "give the copy's unique columns the source's collations, or change one of those rows at the source"));
        }
    }

    void beginRound() {
        any = false;
    }

    /** Whether this round has had one, whose row is yet to be sent again. */
    boolean any() {
        return any;
    }
}
