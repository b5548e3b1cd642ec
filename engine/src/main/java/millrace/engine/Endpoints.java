package millrace.engine;

import java.util.function.Supplier;
import millrace.api.source.Source;
import millrace.api.target.Target;

/** Opens fresh connections to a replication's two ends. */
public record Endpoints(Supplier<Source> source, Supplier<Target> target) {}
