package millrace.api.connector;

import java.util.Set;
import millrace.api.source.Source;
import millrace.api.target.Target;

/** An engine, found by {@link java.util.ServiceLoader}. Sources and targets connect before they are returned. */
public interface Connector {
    /** How its addresses start, in lower case: {@code scheme://} for a server, and {@code scheme:} for anything else. */
    Set<String> prefixes();

    /** The options of its addresses whose values are paths. */
    default Set<String> fileOptions() {
        return Set.of();
    }

    Source source(Address address, Needs needs);

    /** For a plain mirror. See {@link Needs#sameEngine()}. */
    default Source source(Address address, boolean sameEngine) {
        return source(address, Needs.ofMirror(sameEngine));
    }

    /** Opens the target for the replication of this name. */
    Target target(Address address, String replication);

    /** The same, for a target that tells its readers where its changes were made. */
    default Target target(Address address, String replication, Address source) {
        return target(address, replication);
    }
}
