package millrace.engine.load;

import static java.util.Objects.requireNonNull;

import java.util.Queue;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import millrace.api.connector.ReplicationException;
import millrace.api.source.Snapshot;
import millrace.api.target.Loader;
import millrace.api.target.Ownership;
import millrace.engine.script.Refreshing;
import millrace.engine.threads.Threads;
import org.jspecify.annotations.Nullable;

/** A few threads, each with connections of its own, that work through a list of jobs in order. */
final class Crew implements AutoCloseable {
    private final Ownership ownership;
    private final Filling filling;
    private final Refreshing refreshing;
    private final @Nullable Snapshot snapshot;
    private final Queue<Consumer<Hand>> jobs = new ConcurrentLinkedQueue<>();
    private volatile int hands;

    /** With no snapshot, the hands connect to the target alone. */
    Crew(Ownership ownership, Filling filling, Refreshing refreshing, @Nullable Snapshot snapshot) {
        this.ownership = ownership;
        this.filling = filling;
        this.refreshing = refreshing;
        this.snapshot = snapshot;
    }

    void add(Consumer<Hand> job) {
        jobs.add(job);
    }

    /** Runs every job, and throws the first failure as soon as there is one. */
    void finish() {
        CompletionService<Boolean> done = new ExecutorCompletionService<>(Threads.ON_DEMAND);
        hands = snapshot != null && snapshot.hasOneReader() ? 1 : Math.min(filling.connections(), jobs.size());
        int working = 0;
        while (working < hands && !jobs.isEmpty()) {
            Hand hand;
            try {
                hand = new Hand();
            } catch (ReplicationException e) {
                if (working == 0 || e.kind() != ReplicationException.Kind.TRANSIENT) {
                    throw e;
                }
                // A server has no room for more connections. Those that it gave will do.
                break;
            }
            working++;
            Future<Boolean> unused = done.submit(() -> work(hand), true);
        }
        for (; working > 0; working--) {
            Threads.await(() -> done.take().get());
        }
    }

    /** After a failure, jobs that are under way end when the source and the target are closed. */
    @Override
    public void close() {
        jobs.clear();
    }

    private void work(Hand hand) {
        try (hand) {
            for (Consumer<Hand> job = jobs.poll(); job != null; job = jobs.poll()) {
                job.accept(hand);
            }
        }
    }

    /** One thread's connections. */
    final class Hand implements AutoCloseable {
        private final Loader loader = ownership.loader();
        private final Batcher batcher = new Batcher(loader, filling, refreshing, () -> hands == 1);
        private final Snapshot.@Nullable PartReader reader;

        private Hand() {
            try {
                reader = snapshot == null ? null : snapshot.reader();
            } catch (ReplicationException e) {
                loader.close();
                throw e;
            }
        }

        Loader loader() {
            return loader;
        }

        Batcher batcher() {
            return batcher;
        }

        Snapshot.PartReader reader() {
            return requireNonNull(reader);
        }

        @Override
        public void close() {
            if (reader != null) {
                reader.close();
            }
            loader.close();
        }
    }
}
