package millrace.mysql.target;

import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.mysql.session.Server;
import millrace.sql.Sql;
import millrace.sql.match.Copy;
import millrace.sql.match.Written;
import millrace.sql.plain.Bulk;
import org.jspecify.annotations.Nullable;

/** Writes many rows in the quickest form that the server takes: {@link Packets}, {@link Lines}, or one INSERT of them all. */
final class MysqlBulk implements Bulk {
    /** A work table costs three statements of its own. */
    private static final int FEWEST_ROWS = 24;

    private static final long MEMORY_CHARACTERS = 8 << 20;

    private static final Pattern STORED_APART =
            Pattern.compile("[a-z]*(text|blob|json|geom|point|linestring|polygon).*", Pattern.DOTALL);

    private final Connection connection;
    private final boolean mariaDb;
    private final boolean takesPackets;
    private final boolean takesStreams;
    private final boolean stages;

    MysqlBulk(Connection connection, Server server, boolean takesStreams, boolean stages) {
        this.stages = stages;
        this.connection = connection;
        this.mariaDb = server.isMariaDb();
        this.takesPackets = server.takesBulk();
        this.takesStreams = takesStreams;
    }

    /** A hosted server may allow no work table. Updates and deletes then go one by one. */
    static boolean mayStage(Connection connection) throws SQLException {
        try {
            Sql.execute(connection, "CREATE TEMPORARY TABLE " + WORK + " (n int) ENGINE = MEMORY");
            return true;
        } catch (SQLException e) {
            if (connection.isClosed()) {
                throw e;
            }
            return false;
        }
    }

    @Override
    public int fewestRows() {
        return FEWEST_ROWS;
    }

    @Override
    public Sql.@Nullable Action insert(Copy copy, List<RowChange> changes) throws SQLException {
        return fill(
                copy.name(),
                copy.columns().stream().map(Written::name).toList(),
                new BulkRows(copy.columns(), changes, RowChange::newRow, false));
    }

    @Override
    public Sql.@Nullable Action stage(
            Copy copy, List<Written> columns, List<RowChange> changes, Function<RowChange, Row> image)
            throws SQLException {
        Sql.Action fill =
                !stages ? null : fill(WORK, Bulk.workColumns(columns), new BulkRows(columns, changes, image, true));
        if (fill == null) {
            return null;
        }
        // A table in memory gives each value the room of the longest, and holds no BLOB.
        boolean small = columns.stream()
                        .noneMatch(column -> STORED_APART
                                .matcher(column.column().declaration())
                                .matches())
                && columns.stream()
                                        .mapToLong(column -> Declarations.characters(
                                                column.column().declaration()))
                                        .sum()
                                * changes.size()
                        < MEMORY_CHARACTERS;
        String create = "CREATE TEMPORARY TABLE " + WORK + " ENGINE = "
                + (small ? "MEMORY" : mariaDb ? "Aria" : "InnoDB") + " AS " + Bulk.emptyWork(copy, columns);
        return () -> {
            Sql.execute(connection, "DROP TEMPORARY TABLE IF EXISTS " + WORK);
            Sql.execute(connection, create);
            fill.run();
        };
    }

    @Override
    public String update(String table, Map<String, String> values, String condition) {
        return "UPDATE " + WORK + " s STRAIGHT_JOIN " + table + " t ON " + condition + " SET "
                + values.entrySet().stream()
                        .map(value -> "t." + value.getKey() + " = " + value.getValue())
                        .collect(joining(", "));
    }

    @Override
    public String delete(String table, String condition) {
        return "DELETE t FROM " + WORK + " s STRAIGHT_JOIN " + table + " t ON " + condition;
    }

    private Sql.@Nullable Action fill(String table, List<String> names, BulkRows rows) throws SQLException {
        Sql.Action inPackets = takesPackets && Packets.hasRoomFor(rows.longest())
                ? rows.as(new Packets(rows.capacity()), connection, table, names)
                : null;
        if (inPackets != null) {
            return inPackets;
        }
        return takesStreams
                ? rows.as(new Lines(rows.capacity()), connection, table, names)
                : rows.asInserts(connection, table, names);
    }
}
