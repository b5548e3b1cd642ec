package millrace.api.connector;

import java.util.Set;
import millrace.api.source.Source;
import millrace.api.target.Target;

/** An engine, found by {@link java.util.ServiceLoader}. Both methods connect before they return. */
public interface Connector {
    /** The address schemes that it serves, in lower case. */
    Set<String> schemes();

    Source source(Address address);

    /** Opens the target for the replication of this name. */
    Target target(Address address, String replication);
}
