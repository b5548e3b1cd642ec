package millrace.kafka.outlet;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import millrace.api.connector.Daemons;
import millrace.api.connector.ReplicationException;
import millrace.kafka.Topics;
import org.jspecify.annotations.Nullable;

/**
 * Stops a writer whose control topic is deleted. Kafka's clients never say so: they wait for the topic until their time-outs, or go on in
 * one that a broker creates anew. So this looks from a thread of its own, and ends their waits.
 *
 * <p>Nothing rests on how soon it looks. What is committed to a new topic meanwhile is only a part of the state, which the next run refuses.
 */
final class ControlWatch implements AutoCloseable {
    private static final Duration LOOK_EVERY = Duration.ofSeconds(2);

    /** For a look after a failure, whose cause may be that no broker answers. */
    private static final Duration PATIENCE = Topics.SPREADING.plusSeconds(2);

    private final OwnTopics ownTopics;
    private final String topic;
    private final Runnable closeClients;
    private final ScheduledExecutorService looks =
            Executors.newSingleThreadScheduledExecutor(Daemons.named("control-watch"));
    private volatile @Nullable String id;
    private volatile boolean lost;
    private boolean begun;

    ControlWatch(OwnTopics ownTopics, String topic, Runnable closeClients) {
        this.ownTopics = ownTopics;
        this.topic = topic;
        this.closeClients = closeClients;
    }

    /** The topic as it is now is the one that has to stay. */
    void begin() {
        look();
        confirmKept();
        schedule();
    }

    /** Makes a call to the cluster, whose failure is put down to the topic if that is gone. */
    <T> T during(Supplier<T> call) {
        confirmKept();
        try {
            return call.get();
        } catch (ReplicationException e) {
            throw explain(e);
        }
    }

    void during(Runnable call) {
        during(() -> {
            call.run();
            return true;
        });
    }

    /** The loss of the topic, or else the failure itself. */
    ReplicationException explain(ReplicationException failure) {
        lookAtOnce()
                .completeOnTimeout(null, PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        return lost ? loss() : failure;
    }

    /** Any thread may call this. */
    @Override
    public synchronized void close() {
        looks.shutdown();
    }

    private synchronized void schedule() {
        if (!begun && !looks.isShutdown()) {
            begun = true;
            long every = LOOK_EVERY.toMillis();
            Future<?> unused = looks.scheduleWithFixedDelay(this::tryLooking, every, every, TimeUnit.MILLISECONDS);
        }
    }

    private synchronized CompletableFuture<?> lookAtOnce() {
        return begun && !lost && !looks.isShutdown()
                ? CompletableFuture.runAsync(this::tryLooking, looks)
                : CompletableFuture.completedFuture(true);
    }

    private void tryLooking() {
        try {
            look();
        } catch (ReplicationException e) {
            // The writer's own calls fail on a cluster that does not answer.
        }
    }

    private void look() {
        String now = ownTopics.confirmedId(topic);
        if (id == null) {
            id = now;
        } else if (!id.equals(now)) {
            lost = true;
            closeClients.run();
        }
    }

    private void confirmKept() {
        if (lost) {
            throw loss();
        }
    }

    private ReplicationException loss() {
        return ReplicationException.stop(
                Outlet.lostState("the topic " + topic + " keeps the replication's state, and was deleted"));
    }
}
