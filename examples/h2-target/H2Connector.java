package example;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import millrace.api.connector.Address;
import millrace.api.connector.Connector;
import millrace.api.target.Target;
import millrace.jdbc.Database;
import millrace.jdbc.JdbcDialect;
import millrace.sql.SqlTarget;

/** Serves {@code h2://user:password@host:port/database}. Its options go to the driver. */
public final class H2Connector implements Connector {
    @Override
    public Set<String> prefixes() {
        return Set.of("h2://");
    }

    @Override
    public Target target(Address address, String replication) {
        String url = "jdbc:h2:tcp://" + address.hosts() + "/" + address.path();
        Map<String, String> settings = new HashMap<>(address.options());
        settings.computeIfAbsent("user", name -> address.user());
        settings.computeIfAbsent("password", name -> address.password());
        Database database = new Database(address, "target", url, settings);
        return new SqlTarget(new JdbcDialect(database, H2Flavor::new), replication);
    }
}
