package millrace.engine;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import millrace.api.connector.Daemons;
import millrace.api.data.Position;
import millrace.api.source.ChangeStream;
import millrace.api.target.Pace;
import millrace.engine.read.Reader;
import millrace.engine.threads.Threads;
import millrace.engine.threads.Watch;
import millrace.engine.write.Writer;
import org.jspecify.annotations.Nullable;

/** The Reader, the Writer and their watches at work on one stream. */
final class Following {
    private static final Duration CALLS_EVERY = Duration.ofMillis(500);
    private static final Duration WATCH_EVERY = Duration.ofSeconds(2);

    private final ChangeStream stream;
    private final Writer writer;
    private final Reader reader;
    private final BooleanSupplier changed;
    private final BooleanSupplier called;
    private final Duration callsEvery;
    private long lastAskedNanos = System.nanoTime();

    /** It ends once the source has {@code changed}, or it is {@code called} away. The latter is asked between the target's transactions. */
    Following(
            ChangeStream stream,
            Writer writer,
            BooleanSupplier changed,
            BooleanSupplier called,
            Pace pace,
            @Nullable Position end) {
        this.callsEvery = CALLS_EVERY.plus(pace.cycle());
        this.called = called;
        this.stream = stream;
        this.writer = writer;
        this.changed = changed;
        this.reader = new Reader(stream, writer.queue(), writer::durable, end);
    }

    /** Follows until the end, a stop, a call, a change in the catalog or a failure. Returns how many changes it applied. */
    long run(Executor watchers) {
        Future<?> reading = CompletableFuture.runAsync(reader, Daemons.onePerTask("read"));
        Watch catalog = Watch.start(watchers, WATCH_EVERY, changed, writer::stop);
        try {
            long changes = writer.run(this::askIfCalled);
            reader.stop();
            catalog.cancel();
            Threads.await(reading::get);
            stream.acknowledge(writer.durable());
            catalog.finish();
            return changes;
        } finally {
            reader.stop();
            catalog.cancel();
        }
    }

    private void askIfCalled() {
        if (System.nanoTime() - lastAskedNanos >= callsEvery.toNanos()) {
            if (called.getAsBoolean()) {
                writer.stop();
            }
            lastAskedNanos = System.nanoTime();
        }
    }

    void stop() {
        writer.stop();
    }
}
