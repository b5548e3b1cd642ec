package millrace.sql;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The few lines of JDBC that every statement needs. */
public final class Sql {
    private Sql() {}

    /** Reads one row of a result. */
    @FunctionalInterface
    public interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    /** Something to do on a connection. */
    @FunctionalInterface
    public interface Action {
        void run() throws SQLException;
    }

    /** Runs statements that take no parameters, exactly as they are written. */
    public static void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(sql);
        }
    }

    public static int update(Connection connection, String sql, @Nullable Object... parameters) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            bind(statement, parameters);
            return statement.executeUpdate();
        }
    }

    public static void batch(Connection connection, Update update) throws SQLException {
        if (update.runs().isEmpty()) {
            return;
        }
        try (PreparedStatement statement = connection.prepareStatement(update.sql())) {
            for (List<Object> run : update.runs()) {
                bind(statement, run.toArray());
                statement.addBatch();
            }
            statement.executeBatch();
        }
    }

    public static <T> List<T> list(
            Connection connection, String sql, RowReader<T> reader, @Nullable Object... parameters)
            throws SQLException {
        return first(connection, 0, sql, reader, parameters);
    }

    /** At most so many rows, or with 0 all. */
    public static <T> List<T> first(
            Connection connection, int most, String sql, RowReader<T> reader, @Nullable Object... parameters)
            throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            bind(statement, parameters);
            statement.setMaxRows(most);
            try (ResultSet rows = statement.executeQuery()) {
                List<T> all = new ArrayList<>();
                while ((most == 0 || all.size() < most) && rows.next()) {
                    all.add(reader.read(rows));
                }
                return all;
            }
        }
    }

    /** Takes one row of a result. */
    @FunctionalInterface
    public interface RowAction {
        void take(ResultSet row) throws SQLException;
    }

    public static void each(Connection connection, String sql, RowAction action, @Nullable Object... parameters)
            throws SQLException {
        list(
                connection,
                sql,
                row -> {
                    action.take(row);
                    return true;
                },
                parameters);
    }

    /** The result of a query that always has one row. */
    public static <T> T one(Connection connection, String sql, RowReader<T> reader, @Nullable Object... parameters)
            throws SQLException {
        return list(connection, sql, reader, parameters).get(0);
    }

    /** Whether the query has a row, with true in its first column. */
    public static boolean holds(Connection connection, String sql, @Nullable Object... parameters) throws SQLException {
        return list(connection, sql, row -> row.getBoolean(1), parameters).contains(true);
    }

    /** The names of a table's columns, in lower case. */
    public static List<String> columnsOf(Connection connection, String table) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet none = statement.executeQuery("SELECT * FROM " + table + " WHERE 1 = 0")) {
            List<String> names = new ArrayList<>();
            for (int column = 1; column <= none.getMetaData().getColumnCount(); column++) {
                names.add(none.getMetaData().getColumnName(column).toLowerCase(Locale.ROOT));
            }
            return names;
        }
    }

    /** A null stands for a text. */
    public static void bind(PreparedStatement statement, @Nullable Object[] parameters) throws SQLException {
        for (int index = 0; index < parameters.length; index++) {
            if (parameters[index] == null) {
                statement.setNull(index + 1, Types.VARCHAR);
            } else {
                statement.setObject(index + 1, parameters[index]);
            }
        }
    }
}
