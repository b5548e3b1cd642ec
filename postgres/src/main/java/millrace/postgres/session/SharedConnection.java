package millrace.postgres.session;

import java.sql.Connection;
import java.sql.SQLException;
import millrace.sql.Sql;
import org.jspecify.annotations.Nullable;

/** One connection that several threads take turns on, whose failures come out in the user's words. */
public final class SharedConnection {
    private final Server server;
    private final Connection connection;

    /** Something to do with the connection. */
    @FunctionalInterface
    public interface Work<T extends @Nullable Object> {
        T run(Connection connection) throws SQLException;
    }

    public SharedConnection(Server server) {
        this.server = server;
        try {
            connection = server.connect();
            // Whatever waits for a lock here makes the application's own requests queue behind it.
            Sql.execute(connection, "SET lock_timeout = '1s'; SET default_transaction_read_only = off");
        } catch (SQLException e) {
            throw server.translate(e, "connect");
        }
    }

    /** Works in auto-commit mode. */
    public synchronized <T extends @Nullable Object> T get(String doing, Work<T> work) {
        try {
            return work.run(connection);
        } catch (SQLException e) {
            throw server.translate(e, doing);
        }
    }

    public void execute(String doing, String sql) {
        get(doing, open -> {
            Sql.execute(open, sql);
            return true;
        });
    }

    /** Works in one transaction that sees one state of the database. */
    public <T> T inOneSnapshot(String doing, Work<T> work) {
        return get(doing, open -> {
            Sql.execute(open, "BEGIN ISOLATION LEVEL REPEATABLE READ");
            try {
                return work.run(open);
            } finally {
                if (!open.isClosed()) {
                    Sql.execute(open, "COMMIT");
                }
            }
        });
    }
}
