package millrace.bench.database;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

/** A database of any engine, as far as JDBC shows it. */
@FunctionalInterface
public interface Connectable {
    Connection connect() throws SQLException;

    /** Sends the statements one by one, so that a procedure among them may commit. */
    default void execute(String... statements) {
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            for (String sql : statements) {
                statement.execute(sql);
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }
}
