package millrace.app.file;

import java.util.List;
import java.util.stream.Stream;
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

    /** The capture first. */
    public List<ReplicationSpec> all() {
        return Stream.concat(Stream.ofNullable(capture), targets.stream()).toList();
    }
}
