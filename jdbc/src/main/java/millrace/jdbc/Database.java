package millrace.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientException;
import java.util.Map;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import millrace.api.connector.Address;
import millrace.api.connector.Drivers;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.sql.OpenConnections;
import millrace.sql.Policy;
import org.jspecify.annotations.Nullable;

/** Opens connections to one database. Its URL may hold a password anywhere, so no message shows it. */
public final class Database implements AutoCloseable {

    /** A password as an option, before a host's {@code @}, or after a user's slash. */
    private static final Pattern SECRET =
            Pattern.compile("(?i)(?:password|pwd|token|secret|key)=\\{?([^;&}]+)|[:/]([^:/@]+)@");

    private final Address address;
    private final String role;
    private final String url;
    private final Properties settings = new Properties();
    private final @Nullable String identity;

    /** Knows the failures that pass, where the driver does not mark them so. */
    private final Predicate<SQLException> busy;

    private final OpenConnections open = new OpenConnections();

    Database(Address address, String role) {
        this(address, role, address.prefix() + address.path(), Map.of());
    }

    /** The role, such as {@code target}, is what messages call it. The URL and the settings are the driver's. */
    public Database(Address address, String role, String url, Map<String, String> settings) {
        this(address, role, url, settings, null, failure -> false);
    }

    Database(
            Address address,
            String role,
            String url,
            Map<String, String> settings,
            @Nullable String identity,
            Predicate<SQLException> busy) {
        this.busy = busy;
        this.address = address;
        this.role = role;
        this.url = url;
        this.settings.putAll(settings);
        this.identity = identity;
    }

    /** A connection in auto-commit mode. */
    Connection connect() throws SQLException {
        for (Driver driver : ServiceLoader.load(Driver.class, Drivers.loader())) {
            if (driver.acceptsURL(url)) {
                return open.add(driver.connect(url, (Properties) settings.clone()));
            }
        }
        throw ReplicationException.stop(new Problem(
                null,
                "no driver takes the address " + address,
                "put its driver's jar in " + Drivers.FOLDER + ", or correct the address"));
    }

    String identity() {
        return identity != null
                ? identity
                : UUID.nameUUIDFromBytes(url.getBytes(UTF_8)).toString();
    }

    /** The driver's own failure is not kept as the cause, since {@code --verbose} would print it. */
    ReplicationException translate(SQLException failure, String doing) {
        SQLException cause = first(failure);
        String words = String.valueOf(cause.getMessage()).replace(url, address.toString());
        for (MatchResult secret : SECRET.matcher(url).results().toList()) {
            words = words.replace(requireNonNullElse(secret.group(1), secret.group(2)), "***");
        }
        for (String name : settings.stringPropertyNames()) {
            if (Address.isSecret(name) && !settings.getProperty(name).isEmpty()) {
                words = words.replace(settings.getProperty(name), "***");
            }
        }
        Policy policy =
                busy.test(cause) || cause instanceof SQLTransientException || cause instanceof SQLRecoverableException
                        ? Policy.PASSING
                        : cause instanceof SQLNonTransientConnectionException
                                        && !String.valueOf(cause.getSQLState()).startsWith("28")
                                ? Policy.UNREACHABLE
                                : Policy.of(cause, Map.of());
        return policy.explain(doing, role, address, words, null);
    }

    /** A batch's failure leads to that of its first statement to fail, and a routine's, as behind Derby's metadata, to its cause. */
    static SQLException first(SQLException failure) {
        return failure instanceof BatchUpdateException || "38000".equals(failure.getSQLState())
                ? requireNonNullElse(failure.getNextException(), failure)
                : failure;
    }

    @Override
    public void close() {
        open.rollBackAndClose();
    }
}
