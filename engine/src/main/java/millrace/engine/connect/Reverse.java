package millrace.engine.connect;

import java.util.function.Function;
import java.util.function.Supplier;
import millrace.api.source.Source;
import millrace.api.target.Target;

/**
 * Opens the ends of a two-way replication the other way round.
 *
 * @param source the file's target, to read from
 * @param target the file's source, to write to as the replication of this name
 */
public record Reverse(Supplier<Source> source, Function<String, Target> target) {}
