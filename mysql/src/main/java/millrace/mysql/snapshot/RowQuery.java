package millrace.mysql.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.jr.ob.JSON;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Bytes;
import millrace.api.data.Row;
import millrace.api.data.Slabs;
import millrace.api.data.Table;
import millrace.mysql.catalog.Attribute;
import millrace.mysql.session.Failures;
import millrace.mysql.session.Server;
import millrace.mysql.values.Form;
import millrace.mysql.values.Logged;
import millrace.mysql.values.MysqlType;
import millrace.mysql.values.TypeTable;
import millrace.sql.Sql;

/** Selects a table's cells in the forms that its log gives. */
public final class RowQuery {
    private static final String DEFAULT =
            "SELECT column_default FROM information_schema.columns WHERE table_schema = database() AND table_name = ? AND column_name = ?";
    private static final int NARROW_ROWS_AT_ONCE = 256;
    private static final long NARROW_VALUE_BYTES = 64 << 10;

    private static final int NEWER_THAN_SNAPSHOT = 1412;

    private final Table table;
    private final List<MysqlType> types;
    private final Bytes cells = new Bytes(1024);
    private final Slabs slabs = new Slabs();

    public RowQuery(Table table) {
        this.table = table;
        this.types = table.columns().stream()
                .map(column -> (MysqlType) column.type())
                .toList();
    }

    public static Connection connect(Server server) throws SQLException {
        Connection connection = server.connect();

        Sql.execute(connection, "SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ");
        return connection;
    }

    /** Hands over the rows that meet a condition. Returns false if the table has changed since the connection's snapshot. */
    public boolean scan(Connection connection, String condition, Consumer<Row> rows) throws SQLException {
        boolean narrow = types.stream()
                .allMatch(type -> type.column().bytes() < NARROW_VALUE_BYTES
                        && type.form() != Form.JSON
                        && type.entry().logged() != Logged.GEOMETRY);
        // Closing a statement would read the rest of its rows. After a failure the connection is ended instead.
        Statement statement = connection.createStatement();
        statement.setEscapeProcessing(false);
        statement.setFetchSize(narrow ? NARROW_ROWS_AT_ONCE : 1);
        try {
            ResultSet result = statement.executeQuery(selectAll() + " WHERE " + condition);
            while (result.next()) {
                rows.accept(read(result));
            }
        } catch (SQLException e) {
            if (e.getErrorCode() == NEWER_THAN_SNAPSHOT || Failures.isUnknownName(e)) {
                return false;
            }
            throw e;
        }
        statement.close();
        requireWhole(connection);
        return true;
    }

    /** MySQL gives an empty text for JSON that is longer than a packet, and only warns. */
    private static void requireWhole(Connection connection) throws SQLException {
        if (Failures.warned(connection, Set.of(Failures.RESULT_TOO_LARGE))) {
            throw new SQLException("a value is too large for the server to print", "HY000", Failures.RESULT_TOO_LARGE);
        }
    }

    private String selectAll() {
        return "SELECT "
                + types.stream()
                        .map(type -> cell(type, Server.quote(type.column().name())))
                        .collect(joining(", ")) + " FROM "
                + Server.quote(table.name().name());
    }

    private Row read(ResultSet result) throws SQLException {
        for (int column = 1; column <= types.size(); column++) {
            read(types.get(column - 1), result, column);
        }
        return slabs.take(cells);
    }

    /** The current row with the key of {@code identity}. */
    public Optional<Row> fetch(Connection connection, Row identity) throws SQLException {
        if (table.key().isEmpty()) {
            return Optional.empty();
        }
        String where = table.namesOf(table.key()).stream()
                .map(name -> Server.quote(name) + " = ?")
                .collect(joining(" AND ", " WHERE ", ""));
        Object[] key = table.key().stream()
                .map(column -> TypeTable.bindable(requireNonNull(table.value(identity, column))))
                .toArray();
        List<Row> found = Sql.list(connection, selectAll() + where, this::read, key);
        requireWhole(connection);
        return found.stream().findFirst();
    }

    /**
     * See {@link millrace.mysql.binlog.Unlogged#defaultOf}. The server tells a default exactly only beside a row. The catalog's
     * spelling, which lacks some characters, serves for an empty table, whose row will not last.
     */
    public Row defaultOf(Connection connection, int index) throws SQLException {
        MysqlType type = types.get(index);
        Attribute column = type.column();
        String spelled = column.defaultValue();
        if (!column.isGenerated() && spelled != null) {
            readBesideRow(connection, type);
            if (cells.size() == 0 && type.form() != Form.UUID && type.form() != Form.INET) {
                boolean isSql = type.ofMariaDb() || column.typeName().equals("bit");
                readConstant(connection, type, isSql ? spelled : literal(spelled));
            }
        } else if (column.defaultsToFirstLabel()) {
            readConstant(connection, type, literal(column.labels().get(0)));
        }
        String name = table.name().name();
        if (!Sql.list(connection, DEFAULT, row -> Optional.ofNullable(row.getString(1)), name, column.name())
                .contains(Optional.ofNullable(spelled))) {
            throw ReplicationException.changed(table.name());
        }
        if (cells.size() == 0) {
            cells.writeInt(
                    column.nullable() && !column.isGenerated() && (spelled == null || spelled.equals("NULL"))
                            ? Row.NULL
                            : Row.ABSENT);
        }
        return slabs.take(cells);
    }

    private void readBesideRow(Connection connection, MysqlType type) throws SQLException {
        try {
            Sql.each(
                    connection,
                    "SELECT "
                            + cell(type, "DEFAULT(" + Server.quote(type.column().name()) + ")") + " FROM "
                            + Server.quote(table.name().name()) + " LIMIT 1",
                    row -> read(type, row, 1));
        } catch (SQLException e) {
            if (Failures.isUnknownName(e)) {
                throw ReplicationException.changed(table.name());
            }
            throw e;
        }
    }

    private void readConstant(Connection connection, MysqlType type, String sql) throws SQLException {
        String value = type.form() == Form.TEXT
                ? "CONVERT(" + sql + " USING " + type.column().charset() + ")"
                : sql;
        Sql.each(connection, "SELECT " + cell(type, value), row -> read(type, row, 1));
    }

    private static String literal(String text) {
        return "_utf8mb4 X'" + HexFormat.of().formatHex(text.getBytes(UTF_8)) + "'";
    }

    /** A FLOAT is printed with too few digits, and the driver would move a time by the JVM's zone. */
    private static String cell(MysqlType type, String value) {
        return switch (type.form()) {
            case INT, LONG, UNSIGNED_LONG, BOOLEAN -> integer(type.column(), value);
            case FLOAT, DOUBLE -> "CAST(" + value + " AS DOUBLE)";
            case DECIMAL, DATE, DATETIME, TIMESTAMP, TIME, JSON, UUID, INET -> "CAST(" + value + " AS BINARY)";
            // A CAST would give NULL for a value that is larger than a packet.
            case TEXT -> type.column().charset().startsWith("utf8") ? value : "CONVERT(" + value + " USING binary)";
            case BYTES -> value;
        };
    }

    /** A YEAR(2) gives only two digits of the year that the log has. */
    private static String integer(Attribute column, String value) {
        if (column.columnType().equals("year(2)")) {
            return "IF(YEAR(" + value + ") = 1900, 0, YEAR(" + value + "))";
        }
        return column.isInteger() ? value : value + " + 0";
    }

    private void read(MysqlType type, ResultSet result, int column) throws SQLException {
        int begun = cells.beginCell();
        switch (type.form()) {
            case INT -> cells.writeInt(result.getInt(column));
            case LONG -> cells.writeLong(result.getLong(column));
            case UNSIGNED_LONG ->
                cells.writeLong(requireNonNullElse(result.getBigDecimal(column), BigDecimal.ZERO)
                        .longValue());
            case BOOLEAN -> cells.writeByte(result.getInt(column));
            case FLOAT -> cells.writeInt(Float.floatToIntBits((float) result.getDouble(column)));
            case DOUBLE -> cells.writeLong(Double.doubleToLongBits(result.getDouble(column)));
            case DECIMAL, DATE, DATETIME, TIMESTAMP, TIME, TEXT, JSON, BYTES, UUID, INET -> {
                byte[] bytes = result.getBytes(column);
                if (bytes != null) {
                    cells.write(bytes);
                }
            }
        }
        if (result.wasNull()) {
            cells.cut(begun - Row.HEADER);
            cells.writeInt(Row.NULL);
        } else {
            cells.endCell(begun);
        }
    }
}
