package millrace.engine.load;

import java.util.Queue;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import millrace.api.source.Snapshot;
import millrace.api.target.Loader;
import millrace.api.target.Ownership;
import millrace.engine.threads.Threads;
import org.jspecify.annotations.Nullable;

/** A few threads, each with connections of its own, that work through a list of jobs in order. */
final class Crew implements AutoCloseable {
    private final Ownership ownership;
    private final int size;
    private final Queue<Consumer<Hand>> jobs = new ConcurrentLinkedQueue<>();
    private final ExecutorService threads = Executors.newCachedThreadPool(Threads.named("load"));

    Crew(Ownership ownership, int size) {
        this.ownership = ownership;
        this.size = size;
    }

    void add(Consumer<Hand> job) {
        jobs.add(job);
    }

    /** Runs every job, and throws the first failure as soon as there is one. */
    void finish() {
        CompletionService<Boolean> done = new ExecutorCompletionService<>(threads);
        int hands = Math.min(size, jobs.size());
        for (int hand = 0; hand < hands; hand++) {
            Future<Boolean> unused = done.submit(this::work, true);
        }
        for (int hand = 0; hand < hands; hand++) {
            Threads.await(() -> done.take().get());
        }
    }

    /** After a failure, jobs that are under way end when the source and the target are closed. */
    @Override
    public void close() {
        jobs.clear();
        threads.shutdown();
    }

    private void work() {
        try (Hand hand = new Hand()) {
            for (Consumer<Hand> job = jobs.poll(); job != null; job = jobs.poll()) {
                job.accept(hand);
            }
        }
    }

    /** One thread's connections, opened when first needed. */
    final class Hand implements AutoCloseable {
        private @Nullable Loader loader;
        private Snapshot.@Nullable PartReader reader;

        Loader loader() {
            if (loader == null) {
                loader = ownership.loader();
            }
            return loader;
        }

        Snapshot.PartReader reader(Snapshot snapshot) {
            if (reader == null) {
                reader = snapshot.reader();
            }
            return reader;
        }

        @Override
        public void close() {
            if (reader != null) {
                reader.close();
            }
            if (loader != null) {
                loader.close();
            }
        }
    }
}
