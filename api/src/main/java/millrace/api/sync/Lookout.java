package millrace.api.sync;

import java.util.Optional;
import millrace.api.data.Position;

/** Finds the end of a hub's log, and tells without reading it whether anyone else has written there. One thread at a time calls it. */
@FunctionalInterface
public interface Lookout {
    /**
     * Returns a position as {@link Peer#flushedEnd()} does. Unless told to find one {@code anyway}, it returns none if it is certain that
     * no transaction but the replication's own has committed and let go of its locks since the last look.
     */
    Optional<Position> look(boolean anyway);
}
