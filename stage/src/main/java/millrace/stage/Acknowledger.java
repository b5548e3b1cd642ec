package millrace.stage;

import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import millrace.api.connector.Daemons;
import millrace.api.connector.ReplicationException;
import millrace.sql.Link;
import millrace.sql.history.Feed;
import millrace.sql.history.StageTables;
import org.jspecify.annotations.Nullable;

/** Records a subscriber's synchpoints in the background, since a stage that is a file makes writers take turns. */
final class Acknowledger {
    private static final long EVERY_MILLIS = 1_000;

    private final Link link;
    private final String subscriber;
    private final List<Feed> feeds;
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(Daemons.named("synchpoint"));
    private volatile @Nullable Synchpoints reached;
    private volatile @Nullable ReplicationException failure;
    private @Nullable Synchpoints recorded;

    Acknowledger(Link link, String subscriber, List<Feed> feeds) {
        this.link = link;
        this.subscriber = subscriber;
        this.feeds = feeds;
        Future<?> unused =
                timer.scheduleWithFixedDelay(this::record, EVERY_MILLIS, EVERY_MILLIS, TimeUnit.MILLISECONDS);
    }

    /** Fails if an earlier one could not be recorded, which leaves the connection in doubt. */
    void reach(Synchpoints durable) {
        if (failure != null) {
            throw failure;
        }
        reached = durable;
    }

    /** Records the last. */
    void close() {
        timer.shutdown();
        record();
    }

    private synchronized void record() {
        Synchpoints now = reached;
        if (failure != null || now == null || now.equals(recorded)) {
            return;
        }
        try {
            link.durably(
                    "record the synchpoint",
                    () -> new Subscriptions(link.connection, new StageTables(link.dialect))
                            .advance(subscriber, feeds, now));
            recorded = now;
        } catch (ReplicationException e) {
            failure = e;
        }
    }
}
