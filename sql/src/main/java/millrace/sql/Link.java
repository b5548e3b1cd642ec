package millrace.sql;

import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A connection whose failures come out in the user's words. */
public final class Link {
    public final Dialect dialect;
    public final Connection connection;

    @FunctionalInterface
    public interface Work<T extends @Nullable Object> {
        T run() throws SQLException;
    }

    public Link(Dialect dialect) {
        this.dialect = dialect;
        try {
            this.connection = dialect.connect();
        } catch (SQLException e) {
            throw dialect.translate(e, "connect");
        }
    }

    /** Works in the open transaction, and leaves it open. */
    public <T extends @Nullable Object> T get(String doing, Work<T> work) {
        try {
            return work.run();
        } catch (SQLException e) {
            throw dialect.translate(e, doing);
        }
    }

    public void run(String doing, Sql.Action action) {
        try {
            action.run();
        } catch (SQLException e) {
            throw dialect.translate(e, doing);
        }
    }

    /** Works in a transaction of its own. A failure ends that too, since storing the error would wait for its locks. */
    public synchronized <T extends @Nullable Object> T transact(String doing, Work<T> work) {
        return get(doing, () -> {
            try {
                T result = work.run();
                connection.commit();
                return result;
            } catch (SQLException | RuntimeException e) {
                try {
                    connection.rollback();
                } catch (SQLException lost) {
                    e.addSuppressed(lost);
                }
                throw e;
            }
        });
    }

    /** The same for work that writes, whose commit waits for the disk. */
    public void durably(String doing, Sql.Action action) {
        transact(doing, () -> {
            dialect.control().intendToWrite(connection);
            action.run();
            dialect.control().makeDurable(connection);
            return true;
        });
    }
}
