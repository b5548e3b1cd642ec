package millrace.engine.connect;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import millrace.api.connector.Daemons;
import millrace.api.source.Source;
import millrace.api.target.Target;
import millrace.engine.threads.Threads;
import org.jspecify.annotations.Nullable;

/**
 * Opens fresh connections to a replication's two ends.
 *
 * @param textSource gives cells that any engine can read
 * @param mapped shows a source as the replication's mappings do
 * @param reverse null unless the replication is two-way
 */
public record Endpoints(
        Supplier<Source> source,
        Supplier<Source> textSource,
        Supplier<Target> target,
        BiFunction<Source, Target, Source> mapped,
        @Nullable Reverse reverse) {
    /** With one plain copy of each table. */
    public Endpoints(Supplier<Source> source, Supplier<Source> textSource, Supplier<Target> target) {
        this(source, textSource, target, (from, to) -> from, null);
    }

    public Endpoints inText() {
        return new Endpoints(textSource, textSource, target, mapped, reverse);
    }

    /** Connects to both at once, and closes both when the work is done. */
    public <T> T withBoth(BiFunction<Source, Target, T> work) {
        CompletableFuture<Target> connecting = CompletableFuture.supplyAsync(target, Daemons.onePerTask("connect"));
        Source from;
        try {
            from = source.get();
        } catch (RuntimeException e) {
            Future<?> unused = connecting.thenAccept(Target::close);
            throw e;
        }
        try (from;
                Target to = Threads.await(connecting::get)) {
            return work.apply(mapped.apply(from, to), to);
        }
    }
}
