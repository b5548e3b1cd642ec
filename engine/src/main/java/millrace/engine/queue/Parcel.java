package millrace.engine.queue;

import java.util.List;
import millrace.api.data.Commit;
import millrace.api.data.Event;
import org.jspecify.annotations.Nullable;

/**
 * Events that cross the queue together: whole transactions, or a piece of a large one.
 *
 * @param events changes and truncations, in source order
 * @param bytes the memory that they hold
 * @param end the last commit, or null if the parcel ends inside a transaction
 * @param behind whether the source had more waiting
 */
public record Parcel(
        List<Event> events, long bytes, @Nullable Commit end, boolean behind) {}
