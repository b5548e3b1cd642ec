package millrace.app.file;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.ServiceLoader;
import java.util.TreeMap;
import millrace.api.connector.Address;
import millrace.api.connector.Connector;

/** The engines on the class path. */
public final class Connectors {
    private static final Map<String, Connector> BY_PREFIX = new TreeMap<>();

    static {
        for (Connector connector : ServiceLoader.load(Connector.class)) {
            connector.prefixes().forEach(prefix -> BY_PREFIX.put(prefix, connector));
        }
    }

    private Connectors() {}

    /** Whether a word of a command is meant for an address, and not for a file's name. */
    public static boolean isAddress(String word) {
        return word.contains("://")
                || (word.startsWith(Place.STAGE) && isAddress(word.substring(Place.STAGE.length())))
                || BY_PREFIX.keySet().stream().anyMatch(word::startsWith);
    }

    /** Reads an address of an engine that is there. A failure begins with {@code where}. */
    public static Address address(String text, String where) {
        Address address;
        try {
            address = Address.parse(text);
        } catch (IllegalArgumentException e) {
            throw new WrongInputException(where + ": " + e.getMessage());
        }
        if (!BY_PREFIX.containsKey(address.prefix())) {
            throw new WrongInputException(
                    where + ": the address has to start with one of " + String.join(" ", BY_PREFIX.keySet())
                            + (BY_PREFIX.containsKey(address.scheme() + ":")
                                    ? ". Write it as " + address.scheme() + ":PATH, with no //"
                                    : ""));
        }
        return address;
    }

    static Connector of(Address address) {
        return requireNonNull(BY_PREFIX.get(address.prefix()));
    }
}
