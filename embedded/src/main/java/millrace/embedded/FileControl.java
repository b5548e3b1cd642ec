package millrace.embedded;

import java.sql.Connection;
import java.sql.SQLException;
import millrace.sql.Dialect;

/** The part of a dialect's control that its file decides. */
public interface FileControl extends Dialect.Control {
    DatabaseFile file();

    @Override
    default String identity(Connection connection) {
        return file().path().toString();
    }

    @Override
    default boolean tryLock(Connection connection, String replication) throws SQLException {
        return file().tryLock(replication);
    }

    @Override
    default boolean isLocked(Connection connection, String replication) throws SQLException {
        return file().isLocked(replication);
    }

    @Override
    default boolean isRestoredInPlace() {
        return true;
    }

    @Override
    default boolean undoesDdl() {
        return true;
    }
}
