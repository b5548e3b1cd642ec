package millrace.app.file;

import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import millrace.engine.script.GlobalScript;
import org.jspecify.annotations.Nullable;

/**
 * The replications of one file.
 *
 * @param capture for a list of targets, the one that fills the stage which they read. Null if the source is a stage already.
 */
public record Topology(@Nullable ReplicationSpec capture, List<ReplicationSpec> targets) {
    public static Topology of(ReplicationSpec only) {
        return new Topology(null, List.of(only));
    }

    /** Gives a global script to each but a list's capture, whose targets have its events. */
    public Topology with(Supplier<GlobalScript> global) {
        return new Topology(
                capture,
                targets.stream()
                        .map(spec -> spec.with(
                                spec.settings().with(spec.settings().conduct().with(global.get()))))
                        .toList());
    }

    /** The capture first. */
    public List<ReplicationSpec> all() {
        return Stream.concat(Stream.ofNullable(capture), targets.stream()).toList();
    }
}
