package millrace.postgres.session;

import java.sql.Connection;
import java.sql.SQLException;
import millrace.api.connector.ReplicationException;
import millrace.sql.SourceLink;
import millrace.sql.Sql;
import org.jspecify.annotations.Nullable;

/** The connection on which a source's catalog is read and altered. Several threads take turns on it. */
public final class SharedConnection {
    private final SourceLink link;

    public SharedConnection(Server server) {
        link = new SourceLink(
                        () -> {
                            Connection connection = server.connect();
                            // Whatever waits for a lock here makes the application's own requests queue behind it.
                            Sql.execute(connection, "SET lock_timeout = '1s'; SET default_transaction_read_only = off");
                            return connection;
                        },
                        server::translate)
                .connected();
    }

    /** Works in auto-commit mode. */
    public <T extends @Nullable Object> T get(String doing, SourceLink.Work<T> work) {
        return link.get(doing, work);
    }

    public void execute(String doing, String sql) {
        get(doing, open -> {
            Sql.execute(open, sql);
            return true;
        });
    }

    /** Works in one transaction that sees one state of the database. It is worth another try if the application drops what it works on. */
    public <T> T inOneSnapshot(String doing, SourceLink.Work<T> work) {
        return get(doing, open -> {
            Sql.execute(open, "BEGIN ISOLATION LEVEL REPEATABLE READ");
            try {
                return work.run(open);
            } catch (SQLException e) {
                if (Failures.isOfDroppedObject(e)) {
                    throw ReplicationException.retry("could not " + doing
                            + ", since something was dropped or renamed meanwhile: " + Failures.words(e));
                }
                throw e;
            } finally {
                if (!open.isClosed()) {
                    Sql.execute(open, "COMMIT");
                }
            }
        });
    }
}
