package millrace.api.sync;

import millrace.api.data.Position;

/** Finds the end of a hub's log, and tells without reading it whether anyone else has written there. One thread at a time calls it. */
@FunctionalInterface
public interface Lookout {
    Sighting look();

    /**
     * One look.
     *
     * @param end as {@link Peer#flushedEnd()}
     * @param quiet whether it is certain that no transaction but the replication's own has committed and let go of its locks since the
     *     last look. The {@code end} of that look covers every one that had by then.
     */
    record Sighting(Position end, boolean quiet) {}
}
