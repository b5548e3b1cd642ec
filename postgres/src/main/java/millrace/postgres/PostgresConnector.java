package millrace.postgres;

import java.util.Set;
import millrace.api.connector.Address;
import millrace.api.connector.Needs;
import millrace.api.source.Source;
import millrace.postgres.session.Server;
import millrace.postgres.source.PostgresSource;
import millrace.postgres.target.PostgresDialect;
import millrace.sql.Dialect;
import millrace.sql.StageEngine;

/** Serves {@code postgresql://} addresses. */
public final class PostgresConnector implements StageEngine {
    @Override
    public Set<String> prefixes() {
        return Set.of("postgresql://", "postgres://");
    }

    @Override
    public Set<String> fileOptions() {
        return Set.of("sslrootcert", "sslcert", "sslkey");
    }

    @Override
    public boolean canSync() {
        return true;
    }

    @Override
    public Source source(Address address, Needs needs) {
        return new PostgresSource(new Server(address, "source"), needs);
    }

    @Override
    public Dialect dialect(Address address, String role) {
        return new PostgresDialect(new Server(address, role));
    }
}
