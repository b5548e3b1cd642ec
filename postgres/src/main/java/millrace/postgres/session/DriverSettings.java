package millrace.postgres.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.net.URLEncoder;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.logging.Level;
import java.util.logging.Logger;
import millrace.api.connector.Address;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import org.postgresql.Driver;
import org.postgresql.PGProperty;

/** Turns an address into what pgjdbc takes. Secrets go in properties, never in the URL that its errors may quote. */
final class DriverSettings {
    /** The options that libpq spells differently. */
    private static final Map<String, String> LIBPQ_NAMES = Map.of(
            "connect_timeout", "connectTimeout",
            "application_name", "ApplicationName",
            "channel_binding", "channelBinding",
            "gssencmode", "gssEncMode",
            "sslnegotiation", "sslNegotiation");

    private static final Set<PGProperty> ALLOWED = Set.of(
            PGProperty.USER,
            PGProperty.PASSWORD,
            PGProperty.OPTIONS,
            PGProperty.CURRENT_SCHEMA,
            PGProperty.APPLICATION_NAME,
            PGProperty.CONNECT_TIMEOUT,
            PGProperty.TARGET_SERVER_TYPE,
            PGProperty.SSL,
            PGProperty.SSL_MODE,
            PGProperty.SSL_ROOT_CERT,
            PGProperty.SSL_CERT,
            PGProperty.SSL_KEY,
            PGProperty.SSL_PASSWORD,
            PGProperty.SSL_FACTORY,
            PGProperty.SSL_NEGOTIATION,
            PGProperty.CHANNEL_BINDING,
            PGProperty.GSS_ENC_MODE);

    /** Held so that its level lasts. Whatever the driver would log also reaches us as an exception. */
    private static final Logger DRIVER_LOG = Logger.getLogger("org.postgresql");

    static {
        DRIVER_LOG.setLevel(Level.OFF);
    }

    private DriverSettings() {}

    static String url(Address address) {
        String hosts = address.hosts().isEmpty() ? "localhost" : address.hosts();
        return "jdbc:postgresql://" + hosts + "/" + URLEncoder.encode(address.path(), UTF_8);
    }

    static Properties of(Address address) {
        Properties settings = new Properties();
        PGProperty.APPLICATION_NAME.set(settings, "millrace");
        PGProperty.USER.set(settings, requireNonNullElse(address.user(), System.getProperty("user.name")));
        PGProperty.PASSWORD.set(settings, address.password());
        if (address.hosts().contains(",")) {
            // The first that answers may be a standby, and need not be the same one for every connection.
            PGProperty.TARGET_SERVER_TYPE.set(settings, "preferPrimary");
        }
        address.options().forEach((name, value) -> property(name).set(settings, value));
        PGProperty.SOCKET_FACTORY.set(settings, GulpingSocketFactory.class.getName());
        PGProperty.TCP_KEEP_ALIVE.set(settings, true);
        PGProperty.ASSUME_MIN_SERVER_VERSION.set(settings, "10");
        String ofEnvironment = System.getenv("PGPASSWORD");
        if (ofEnvironment != null && !findsPassword(address, settings)) {
            PGProperty.PASSWORD.set(settings, ofEnvironment);
        }
        return settings;
    }

    /** In the address or in .pgpass. That comes before PGPASSWORD, unlike in libpq, since only it can tell two servers apart. */
    private static boolean findsPassword(Address address, Properties settings) {
        Properties found = Driver.parseURL(url(address), settings);
        return found != null && PGProperty.PASSWORD.isPresent(found);
    }

    /** The driver ignores a name that it does not know, and a misspelt sslmode would then go unnoticed. */
    private static PGProperty property(String name) {
        PGProperty property = PGProperty.forName(LIBPQ_NAMES.getOrDefault(name, name));
        if (property == null || !ALLOWED.contains(property)) {
            throw ReplicationException.stop(new Problem(
                    null,
                    "a PostgreSQL address has the unknown option " + name,
                    "use these: "
                            + ALLOWED.stream().map(PGProperty::getName).sorted().collect(joining(", "))));
        }
        return property;
    }
}
