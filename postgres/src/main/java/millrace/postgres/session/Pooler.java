package millrace.postgres.session;

import java.sql.Connection;
import java.sql.SQLException;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.sql.Sql;
import org.postgresql.PGConnection;

/**
 * Finds a pooler that lends a server's session for one transaction at a time. Millrace's lock and settings would stay with that
 * session, so it would write without them, and the application would write with its triggers and foreign keys off.
 */
final class Pooler {
    /** A busy pool may give the same two sessions by chance. */
    private static final int TRIES = 3;

    private Pooler() {}

    /** A pooler or a proxy makes up the process number that a client is told at login. */
    static boolean isBetween(Connection connection, int backend) throws SQLException {
        return connection.unwrap(PGConnection.class).getBackendPID() != backend;
    }

    /** Both are in auto-commit mode. The other one takes the first one's session, if that is free between its transactions. */
    static void refuseIfItShares(Connection connection, Connection other, String role) throws SQLException {
        int own = backend(connection);
        other.setAutoCommit(false);
        for (int tries = 0; tries < TRIES; tries++) {
            boolean shared = backend(other) == own || backend(connection) != own;
            other.rollback();
            if (shared) {
                throw ReplicationException.stop(new Problem(
                        null,
                        "the " + role + "'s address leads to a pooler that shares sessions between transactions",
                        "name the server itself, or a pooler in session mode"));
            }
        }
    }

    private static int backend(Connection connection) throws SQLException {
        return Sql.one(connection, "SELECT pg_catalog.pg_backend_pid()", row -> row.getInt(1));
    }
}
