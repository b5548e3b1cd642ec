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

    /** Whether it has a log and takes writes beside an application's, as each side of {@code mode: sync} has to. */
    default boolean canSync() {
        return false;
    }

    /** Whether, as a source, it keeps its changes for any number of readers, so that a list of targets needs no stage. */
    default boolean servesMany() {
        return false;
    }

    /** Stops the command, unless the engine can be copied from. */
    default Source source(Address address, Needs needs) {
        throw ReplicationException.stop(new Problem(
                null, address + " can only be a target", "name another source, or this one by a `jdbc:` address"));
    }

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
