package millrace.web.watch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import millrace.engine.threads.Threads;
import org.jspecify.annotations.Nullable;

/** One run of a command, which any thread may look at while it goes on. */
public final class Task {
    public final Command command;
    public final Instant started = Instant.now();

    private final ByteArrayOutputStream results = new ByteArrayOutputStream();
    private final ByteArrayOutputStream news = new ByteArrayOutputStream();
    private final CompletableFuture<End> end = new CompletableFuture<>();

    /** When it ended, and with which exit status. */
    public record End(Instant time, int status) {}

    Task(Command command) {
        this.command = command;
    }

    void run(Subject subject, List<String> tables) {
        int status = 1;
        try {
            status = subject.perform(command, tables, results, news);
        } finally {
            end.complete(new End(Instant.now(), status));
        }
    }

    void await(Duration patience) {
        Threads.ends(end, patience);
    }

    /** Null while it goes on. */
    public @Nullable End end() {
        return end.getNow(null);
    }

    boolean hasResult() {
        return results.size() > 0;
    }

    /** What the command has printed on standard output. */
    public String result() {
        return results.toString(UTF_8).strip();
    }

    /** What it has printed on standard error. */
    public String news() {
        return news.toString(UTF_8).strip();
    }
}
