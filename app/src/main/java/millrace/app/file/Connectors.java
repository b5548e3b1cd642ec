package millrace.app.file;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.ServiceLoader;
import java.util.TreeMap;
import millrace.api.connector.Address;
import millrace.api.connector.Connector;

/** The engines on the class path. */
public final class Connectors {
    private static final Map<String, Connector> BY_SCHEME = new TreeMap<>();

    static {
        for (Connector connector : ServiceLoader.load(Connector.class)) {
            connector.schemes().forEach(scheme -> BY_SCHEME.put(scheme, connector));
        }
    }

    private Connectors() {}

    /** Reads an address of an engine that is there. A failure begins with {@code where}. */
    public static Address address(String text, String where) {
        Address address;
        try {
            address = Address.parse(text);
        } catch (IllegalArgumentException e) {
            throw new WrongInputException(where + ": " + e.getMessage());
        }
        if (!BY_SCHEME.containsKey(address.scheme())
                || !text.strip().startsWith("://", address.scheme().length())) {
            throw new WrongInputException(
                    where + ": the address has to start with " + String.join(":// or ", BY_SCHEME.keySet()) + "://");
        }
        return address;
    }

    static Connector of(Address address) {
        return requireNonNull(BY_SCHEME.get(address.scheme()));
    }
}
