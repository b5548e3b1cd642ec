package millrace.engine.queue;

import java.util.List;
import millrace.api.data.Cascade;
import millrace.api.data.Event;
import millrace.api.data.RowChange;

/**
 * Events that cross the queue together: whole transactions, or a piece of a large one.
 *
 * @param events changes, truncations and commits, in source order
 * @param bytes the memory that they hold
 * @param behind whether the source had more waiting
 */
public record Parcel(List<Event> events, long bytes, boolean behind) {
    /** What an event costs beyond its cells: its objects, and its entries in a unit of work. */
    private static final int EVENT_OVERHEAD = 76;

    /** The memory that an event holds, in a parcel and then in a unit of work. */
    public static long weight(Event event) {
        return EVENT_OVERHEAD
                + (event instanceof RowChange change
                        ? change.size()
                        : event instanceof Cascade cascade ? cascade.cause().size() : 0);
    }
}
