package millrace.app.file;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.TreeMap;
import millrace.api.connector.Address;
import millrace.api.connector.Connector;
import millrace.api.connector.Drivers;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import org.jspecify.annotations.Nullable;

/** The engines on the class path, and those among the {@link Drivers}, which are opened only for an address that needs them. */
public final class Connectors {
    private static final Map<String, Connector> BUILT_IN = byPrefix(ServiceLoader.load(Connector.class));

    private static @Nullable Map<String, Connector> all;

    private Connectors() {}

    /** Whether a word of a command is meant for an address, and not for a file's name. */
    public static boolean isAddress(String word) {
        String prefix = word.substring(0, word.indexOf(':') + 1);
        return word.contains("://")
                || (prefix.equals(Place.STAGE)
                        ? isAddress(word.substring(prefix.length()))
                        : !prefix.isEmpty() && find(prefix) != null);
    }

    /** Reads an address of an engine that is there. A failure begins with {@code where}. */
    public static Address address(String text, String where) {
        Address address;
        try {
            address = Address.parse(text);
        } catch (IllegalArgumentException e) {
            throw new WrongInputException(where + ": " + e.getMessage());
        }
        if (find(address.prefix()) == null) {
            throw new WrongInputException(
                    where + ": the address has to start with one of " + String.join(" ", all().keySet())
                            + (find(address.scheme() + ":") != null
                                    ? ". Write it as " + address.scheme() + ":PATH, with no //"
                                    : ""));
        }
        return address;
    }

    static Connector of(Address address) {
        return requireNonNull(find(address.prefix()));
    }

    private static @Nullable Connector find(String prefix) {
        return (BUILT_IN.containsKey(prefix) ? BUILT_IN : all()).get(prefix);
    }

    private static synchronized Map<String, Connector> all() {
        if (all == null) {
            try {
                all = byPrefix(ServiceLoader.load(Connector.class, Drivers.loader()));
            } catch (ServiceConfigurationError | LinkageError e) {
                throw ReplicationException.stop(new Problem(
                        null,
                        "a connector in " + Drivers.FOLDER + " cannot be loaded: " + e.getMessage(),
                        "build it against this Millrace's jars and with this Java, or take its jar away"));
            }
        }
        return all;
    }

    private static Map<String, Connector> byPrefix(Iterable<Connector> connectors) {
        Map<String, Connector> byPrefix = new TreeMap<>();
        for (Connector connector : connectors) {
            connector.prefixes().forEach(prefix -> byPrefix.putIfAbsent(prefix, connector));
        }
        return byPrefix;
    }
}
