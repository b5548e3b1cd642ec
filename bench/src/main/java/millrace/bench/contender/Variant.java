package millrace.bench.contender;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Settings and conditions for Millrace.
 *
 * @param strategy null for the default
 * @param delay in each direction, between Millrace and each server
 * @param drifted whether half of the rows that the backlog changes need compensation
 * @param lines more of the replication file
 * @param options more of the command line
 */
public record Variant(
        String name, @Nullable String strategy, Duration delay, boolean drifted, String lines, List<String> options) {

    public static final Variant DEFAULT = new Variant(Millrace.NAME, null, Duration.ZERO, false);

    public Variant(String name, @Nullable String strategy, Duration delay, boolean drifted) {
        this(name, strategy, delay, drifted, "", List.of());
    }

    public static Variant with(String name, String lines) {
        return new Variant(name, null, Duration.ZERO, false, lines, List.of());
    }

    public static Variant withOptions(String name, String... options) {
        return new Variant(name, null, Duration.ZERO, false, "", List.of(options));
    }

    /** One connection for each core, since more would only take turns. */
    String settings() {
        return strategy == null
                ? lines
                : lines
                        + "apply: {strategy: %s, connections: %d}\n"
                                .formatted(strategy, Runtime.getRuntime().availableProcessors());
    }
}
