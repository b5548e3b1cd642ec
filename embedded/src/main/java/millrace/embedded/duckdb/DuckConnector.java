package millrace.embedded.duckdb;

import static java.util.stream.Collectors.joining;

import java.util.Set;
import millrace.api.connector.Address;
import millrace.api.connector.Connector;
import millrace.api.connector.Needs;
import millrace.api.source.Source;
import millrace.api.target.Target;
import millrace.embedded.DatabaseFile;
import millrace.sql.SqlTarget;

/** Serves {@code duckdb:PATH}. */
public final class DuckConnector implements Connector {
    @Override
    public Set<String> prefixes() {
        return Set.of("duckdb:");
    }

    @Override
    public Source source(Address address, Needs needs) {
        return DatabaseFile.source(
                address,
                needs,
                file -> "jdbc:duckdb:" + file + ";access_mode=READ_ONLY"
                        + DuckDialect.settings().entrySet().stream()
                                .map(setting -> ";" + setting)
                                .collect(joining()),
                PassingConnection::isHeld);
    }

    @Override
    public Target target(Address address, String replication) {
        return new SqlTarget(new DuckDialect(address), replication);
    }
}
