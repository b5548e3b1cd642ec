package millrace.bench.database;

import java.io.IOException;
import java.io.OutputStream;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import millrace.sandbox.PostgresServer;
import org.postgresql.PGConnection;
import org.postgresql.copy.PGCopyOutputStream;

/** One database on a server. Each call has a session of its own. */
public record Database(PostgresServer server, String name) implements Connectable {
    public static Database create(PostgresServer server, String name) {
        server.execute("postgres", "CREATE DATABASE " + name);
        return new Database(server, name);
    }

    public String address() {
        return server.address(name);
    }

    @Override
    public Connection connect() throws SQLException {
        return server.connect(name);
    }

    /** Every cell of the result as text, row after row. */
    public List<String> query(String sql) {
        try (Connection connection = connect();
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            List<String> cells = new ArrayList<>();
            while (rows.next()) {
                for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
                    cells.add(rows.getString(column));
                }
            }
            return cells;
        } catch (SQLException e) {
            throw new IllegalStateException(name + ": " + e.getMessage(), e);
        }
    }

    /** The workload's tables, which leaves out any that a contender keeps in a schema of its own. */
    public List<String> tables() {
        return query("SELECT quote_ident(tablename) FROM pg_tables WHERE schemaname = 'public' ORDER BY 1");
    }

    /** Statements that give the same tables elsewhere their keys, and then their plain indexes. */
    public String[] keysAndIndexes() {
        return query("""
                SELECT format(
                    CASE WHEN indisprimary THEN 'ALTER TABLE %1$s ADD PRIMARY KEY %3$s' ELSE 'CREATE INDEX %2$s ON %1$s %3$s' END,
                    indrelid::regclass, indexrelid::regclass, substring(pg_get_indexdef(indexrelid) FROM '[(].*'))
                FROM pg_index JOIN pg_class ON pg_class.oid = indrelid
                WHERE relnamespace = 'public'::regnamespace ORDER BY indisprimary DESC
                """).toArray(String[]::new);
    }

    /** Fills the same tables of another database. */
    public void copyRowsTo(Database target) {
        tables().forEach(table -> copyRows(table, target, table));
    }

    void copyRows(String table, Database target, String into) {
        try (Connection from = connect();
                Connection to = target.connect();
                OutputStream rows =
                        new PGCopyOutputStream(to.unwrap(PGConnection.class), "COPY " + into + " FROM STDIN BINARY")) {
            from.unwrap(PGConnection.class).getCopyAPI().copyOut("COPY " + table + " TO STDOUT BINARY", rows);
        } catch (SQLException | IOException e) {
            throw new IllegalStateException("could not fill " + target.name + ": " + e.getMessage(), e);
        }
    }
}
