package millrace.sql;

import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import millrace.api.connector.Daemons;
import millrace.api.target.Step;
import millrace.sql.Pieces.Piece;
import org.jspecify.annotations.Nullable;

/** Threads that take pieces in turn and prepare them for the target, while earlier ones are sent. */
final class ImageBuilders {
    /** A smaller piece is prepared sooner than it could be handed over. */
    private static final int WORTH_A_THREAD_BYTES = 256 << 10;

    /** The whole process has these. A piece that none has begun when it is needed is prepared by its sender, so none waits for them. */
    private static final Executor THREADS =
            pool(Math.max(4, Runtime.getRuntime().availableProcessors()));

    private final int builders;

    /** At most so many of one sender's pieces are under way. */
    ImageBuilders(int builders) {
        this.builders = builders;
    }

    private static Executor pool(int size) {
        ThreadPoolExecutor threads = new ThreadPoolExecutor(
                size, size, 10, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), Daemons.named("image"));
        threads.allowCoreThreadTimeOut(true);
        return threads;
    }

    /** Sends the batches in order. Returns false, with some unsent, as soon as the target is known to disagree. */
    boolean send(List<Step.Batch> batches, BatchWriter writer) throws SQLException {
        Deque<Supplier<BatchWriter.Image>> ahead = new ArrayDeque<>();
        boolean agreed = Pieces.feed(batches, piece -> {
            ahead.add(begin(piece, writer, !ahead.isEmpty()));
            return ahead.size() < builders || sendFirst(ahead, writer);
        });
        while (agreed && !ahead.isEmpty()) {
            agreed = sendFirst(ahead, writer);
        }
        return agreed;
    }

    private static boolean sendFirst(Deque<Supplier<BatchWriter.Image>> ahead, BatchWriter writer) throws SQLException {
        ahead.remove().get().send();
        return !writer.hasDisagreed();
    }

    private Supplier<BatchWriter.Image> begin(Piece piece, BatchWriter writer, boolean hasTime) {
        Supplier<BatchWriter.Image> image = () -> {
            try {
                return writer.prepare(piece.batches());
            } catch (SQLException e) {
                return () -> {
                    throw e;
                };
            }
        };
        if (!hasTime || piece.bytes() < WORTH_A_THREAD_BYTES) {
            return image;
        }
        AtomicBoolean begun = new AtomicBoolean();
        CompletableFuture<BatchWriter.@Nullable Image> building =
                CompletableFuture.supplyAsync(() -> begun.getAndSet(true) ? null : image.get(), THREADS);
        return () -> {
            if (!begun.getAndSet(true)) {
                return image.get();
            }
            try {
                return requireNonNull(building.join());
            } catch (CompletionException e) {
                if (e.getCause() instanceof Error error) {
                    throw error;
                }
                throw (RuntimeException) requireNonNull(e.getCause());
            }
        };
    }
}
