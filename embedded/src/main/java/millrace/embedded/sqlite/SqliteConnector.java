package millrace.embedded.sqlite;

import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import millrace.api.connector.Address;
import millrace.api.connector.Needs;
import millrace.api.data.Column;
import millrace.api.data.Portable;
import millrace.api.source.Source;
import millrace.embedded.DatabaseFile;
import millrace.jdbc.Affinity;
import millrace.sql.Dialect;
import millrace.sql.Sql;
import millrace.sql.StageEngine;
import org.sqlite.SQLiteErrorCode;

/** Serves {@code sqlite:PATH}. */
public final class SqliteConnector implements StageEngine {
    @Override
    public Set<String> prefixes() {
        return Set.of("sqlite:");
    }

    @Override
    public Source source(Address address, Needs needs) {
        return DatabaseFile.source(
                address,
                needs,
                file -> "jdbc:sqlite:" + file.toUri() + "?open_mode=1&busy_timeout=30000",
                failure -> failure.getErrorCode() == SQLiteErrorCode.SQLITE_BUSY.code);
    }

    @Override
    public Dialect dialect(Address address, String role) {
        return new SqliteDialect(address, role);
    }

    @Override
    public List<Column> columnsOf(Address address, String table) {
        Dialect dialect = dialect(address, "stage");
        try (dialect) {
            return Sql.list(
                    dialect.connect(),
                    "SELECT name, type FROM pragma_table_xinfo(?)",
                    row -> new Column(
                            row.getString(1),
                            new Portable(Affinity.of(row.getString(2)).valueType()),
                            true,
                            false),
                    table);
        } catch (SQLException e) {
            throw dialect.translate(e, "read the columns of " + table);
        }
    }
}
