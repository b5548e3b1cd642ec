package millrace.engine.connect;

import millrace.api.source.Source;
import millrace.api.target.Target;
import org.jspecify.annotations.Nullable;

/** A replication's two ends, each connected to when it is first needed. It may be used again after it is closed. */
public final class KeptEnds implements AutoCloseable {
    private final Endpoints endpoints;
    private @Nullable Source source;
    private @Nullable Target target;

    public KeptEnds(Endpoints endpoints) {
        this.endpoints = endpoints;
    }

    public Source source() {
        if (source == null) {
            source = endpoints.source().get();
        }
        return source;
    }

    public Target target() {
        if (target == null) {
            target = endpoints.target().get();
        }
        return target;
    }

    @Override
    @SuppressWarnings("try") // they are only to be closed
    public void close() {
        try (Source from = source;
                Target to = target) {
            source = null;
            target = null;
        }
    }
}
