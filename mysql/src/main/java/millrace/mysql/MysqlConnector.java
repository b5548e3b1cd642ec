package millrace.mysql;

import java.util.Set;
import millrace.api.connector.Address;
import millrace.api.connector.Needs;
import millrace.api.source.Source;
import millrace.mysql.session.Server;
import millrace.mysql.source.MysqlSource;
import millrace.mysql.target.MysqlDialect;
import millrace.sql.Dialect;
import millrace.sql.StageEngine;

/** Serves {@code mysql://} and {@code mariadb://} addresses alike. The server says which it is. */
public final class MysqlConnector implements StageEngine {
    @Override
    public Set<String> prefixes() {
        return Set.of("mysql://", "mariadb://");
    }

    @Override
    public Set<String> fileOptions() {
        return Set.of("serverSslCert");
    }

    @Override
    public boolean canSync() {
        return true;
    }

    @Override
    public Source source(Address address, Needs needs) {
        return new MysqlSource(new Server(address, "source"), needs.log());
    }

    @Override
    public Dialect dialect(Address address, String role) {
        return new MysqlDialect(new Server(address, role));
    }
}
