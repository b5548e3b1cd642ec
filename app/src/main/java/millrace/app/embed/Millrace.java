package millrace.app.embed;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import millrace.app.console.Console;
import millrace.app.file.Place;
import millrace.app.file.ReplicationFile;
import millrace.app.file.ReplicationSpec;
import millrace.app.file.Topology;
import millrace.app.file.WrongInputException;
import millrace.app.running.Jobs;
import millrace.app.script.ScriptFile;
import millrace.engine.Status;
import millrace.engine.script.GlobalScript;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * A replication, as a file or two addresses describe it. It holds no connection and no state, so any thread may use it, and the
 * commands work on the same replication meanwhile. Every method may throw a {@link MillraceException}.
 */
public final class Millrace {
    private final Supplier<Topology> description;

    /**
     * One replication of a file, as {@code millrace status} shows it.
     *
     * @param target its address, with no password
     * @param state {@code stopped}, {@code loading}, {@code running}, {@code paused} or {@code unknown}
     * @param lag null if it is not known
     * @param error why the last run stopped, or why a database could not be asked
     */
    public record Report(
            String name,
            String target,
            String state,
            @Nullable Duration lag,
            @Nullable String error) {}

    private Millrace(Supplier<Topology> description) {
        this.description = description;
        read();
    }

    /** The file's variables come from the environment. It is read now, and again by each method. */
    public static Millrace fromFile(Path file) {
        return fromFile(file, System.getenv());
    }

    /** The file's variables come from this map alone. */
    public static Millrace fromFile(Path file, Map<String, String> variables) {
        Map<String, String> kept = Map.copyOf(variables);
        return new Millrace(() -> ReplicationFile.read(file, kept));
    }

    /** Every table, with every default, as in {@code millrace run SOURCE TARGET}. */
    public static Millrace between(String source, String target) {
        return new Millrace(() -> Topology.of(
                ReplicationSpec.between(Place.parse(source, "the source"), Place.parse(target, "the target"))));
    }

    /** Creates what is missing, loads it, and returns once all that was committed before the call is applied. An interrupt stops it. */
    public void runOnce() throws InterruptedException {
        try (Running running = run(true)) {
            running.await();
        }
    }

    /** Returns at once. On threads of its own it creates what is missing, loads it, and follows the log until it is closed. */
    public Running start() {
        return run(false);
    }

    /** Asks the databases. A list of targets gives a report for its capture, if it has one, and then one for each target. */
    public List<Report> status() {
        return read().all().stream().map(Millrace::report).toList();
    }

    private Running run(boolean once) {
        return new Running(new Jobs(List.of(read()), Console.loggingTo(LoggerFactory.getILoggerFactory()), once));
    }

    /** Each run gets its own instances of the scripts. Without a remembered global script, it would copy what that masks. */
    private Topology read() {
        try {
            return description
                    .get()
                    .with(() -> GlobalScript.remembered(
                            location -> ScriptFile.parse(location, Path.of("")).script()));
        } catch (WrongInputException e) {
            throw new MillraceException(String.valueOf(e.getMessage()));
        }
    }

    private static Report report(ReplicationSpec spec) {
        Status status = Status.of(spec.endpoints());
        return new Report(
                spec.name(),
                spec.target().toString(),
                status.state().name().toLowerCase(Locale.ROOT),
                status.lag(),
                status.error());
    }
}
