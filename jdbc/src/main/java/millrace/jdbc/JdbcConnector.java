package millrace.jdbc;

import java.sql.SQLException;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import millrace.api.connector.Address;
import millrace.api.connector.Connector;
import millrace.api.connector.Drivers;
import millrace.api.connector.Needs;
import millrace.api.source.Source;
import millrace.api.target.Target;
import millrace.sql.SqlTarget;

/** Serves {@code jdbc:} addresses, with the {@link Drivers} that a user has added. */
public final class JdbcConnector implements Connector {
    @Override
    public Set<String> prefixes() {
        return Set.of("jdbc:");
    }

    @Override
    public Source source(Address address, Needs needs) {
        return new JdbcSource(new Database(address, "source"));
    }

    @Override
    public Target target(Address address, String replication) {
        return new SqlTarget(new JdbcDialect(new Database(address, "target"), JdbcFlavor::new), replication);
    }

    /** A source that another connector reads through its driver. Messages show the address, and a target of it has the identity.
     * A failure that is {@code busy} is worth another try. */
    public static Source source(Address address, String url, String identity, Predicate<SQLException> busy) {
        return new JdbcSource(new Database(address, "source", url, Map.of(), identity, busy));
    }
}
