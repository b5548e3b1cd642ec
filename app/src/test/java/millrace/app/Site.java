package millrace.app;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import millrace.sandbox.DatabaseServer;
import millrace.sandbox.MysqlServer;
import millrace.sandbox.PostgresServer;
import millrace.sandbox.Relay;
import millrace.testkit.Engine;
import millrace.testkit.Postgres;
import millrace.testkit.TestDatabase;

/** A database that can be made to fail: on a server of its own behind a relay, if its engine has a server to crash. */
record Site(TestDatabase database, DatabaseServer server, Relay relay) implements AutoCloseable {
    static Site of(Engine engine) {
        if (engine == Engine.POSTGRESQL) {
            PostgresServer server = Postgres.NEWEST.start(Map.of());
            return relayed(Postgres.database(server), server);
        }
        if (engine.isMysql()) {
            // Its files are copied for a backup.
            MysqlServer server =
                    engine.start(engine == Engine.MARIADB ? Map.of("innodb_log_file_size", "16M") : Map.of());
            return relayed(Engine.database(server), server);
        }
        return new Site(engine.target(), null, null);
    }

    private static Site relayed(TestDatabase database, DatabaseServer server) {
        try {
            return new Site(database, server, new Relay(server.port()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    boolean isServer() {
        return server != null;
    }

    String address() {
        return isServer() ? relay.relay(database.address()) : database.address();
    }

    @Override
    public void close() {
        if (isServer()) {
            relay.close();
            server.close();
        }
    }
}
