package millrace.jdbc;

import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.function.Consumer;
import millrace.api.data.Bytes;
import millrace.api.data.Column;
import millrace.api.data.Portable;
import millrace.api.data.Position;
import millrace.api.data.Row;
import millrace.api.data.Slabs;
import millrace.api.data.Table;
import millrace.api.source.Snapshot;
import millrace.api.source.StillLog;
import millrace.sql.OpenConnections;
import millrace.sql.match.Naming;

/** Reads every table in one serializable transaction, since JDBC has no way to share one among connections. */
final class JdbcSnapshot implements Snapshot {
    private static final int ROWS_AT_ONCE = 500;

    private final Database database;
    private final Naming naming;
    private final Connection connection;
    private final CellReader values;

    private record Whole(Table table, long estimatedRows) implements Part {}

    JdbcSnapshot(Database database, Naming naming) throws SQLException {
        this.database = database;
        this.naming = naming;
        this.connection = database.connect();
        this.values = CellReader.of(connection);
        if (connection.getMetaData().supportsTransactionIsolationLevel(Connection.TRANSACTION_SERIALIZABLE)) {
            connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
        }
        connection.setAutoCommit(false);
    }

    @Override
    public Position position() {
        return StillLog.Always.NOW;
    }

    @Override
    public List<Part> split(Table table, int atMost) {
        return List.of(new Whole(table, 0));
    }

    @Override
    public boolean hasOneReader() {
        return true;
    }

    @Override
    public PartReader reader() {
        return new PartReader() {
            @Override
            public boolean read(Part part, Consumer<Row> rows) {
                try {
                    readAll(part.table(), rows);
                    return true;
                } catch (SQLException e) {
                    throw database.translate(e, "read " + part.table());
                }
            }

            @Override
            public void close() {}
        };
    }

    private void readAll(Table table, Consumer<Row> rows) throws SQLException {
        // SQLite takes a name that stands alone for a text, if the column has been dropped meanwhile.
        String query = table.columns().stream()
                .map(column -> values.expression((JdbcType) column.type(), "t." + naming.quote(column.name())))
                .collect(joining(", ", "SELECT ", " FROM " + naming.quote(table.name()) + " t"));
        Bytes cells = new Bytes(1024);
        Slabs slabs = new Slabs();
        try (Statement statement = connection.createStatement()) {
            statement.setFetchSize(ROWS_AT_ONCE);
            try (ResultSet result = statement.executeQuery(query)) {
                while (result.next()) {
                    for (int column = 0; column < table.columns().size(); column++) {
                        Column read = table.columns().get(column);
                        Portable.write(cells, values.value((JdbcType) read.type(), read.name(), result, column + 1));
                    }
                    rows.accept(slabs.take(cells));
                }
            }
        }
    }

    @Override
    public void close() {
        OpenConnections.rollBackAndClose(connection);
    }
}
