package millrace.sql;

import static java.util.Objects.requireNonNullElse;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Micros;
import millrace.api.data.Operation;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.data.TableName;
import millrace.api.target.Destination;
import millrace.api.target.Refusal;
import millrace.api.target.RefusedRows;

/** One replication's changes that were set aside. The caller commits. */
final class Quarantine {
    private static final int LONGEST_CAUSE = 2_000;

    private final String table;
    private final String name;

    Quarantine(ControlFormat format, String name) {
        this.table = format.quarantine;
        this.name = name;
    }

    /** Returns the cause as it is stored, which is without the remedy for a stop. */
    String add(Connection connection, Destination destination, RowChange change, ReplicationException refusal)
            throws SQLException {
        String words =
                String.valueOf(refusal.getMessage()).split("\n  Remedy: ", 2)[0].replace("\0", "\\0");
        String cause = words.substring(0, Math.min(words.length(), LONGEST_CAUSE));
        Sql.update(
                connection,
                "INSERT INTO " + table
                        + " (replication, source_schema, source_table, id, refused_micros, row_change, cause, row_keys)"
                        + " VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                name,
                change.table().name().schema(),
                change.table().name().name(),
                HexFormat.of().toHexDigits(Micros.now()) + "-" + UUID.randomUUID(),
                Micros.now(),
                inWords(change.operation(), RowNames.key(destination, change)),
                cause,
                StoredKeys.of(destination, change));
        return cause;
    }

    List<RefusedRows> rows(Connection connection, Destination destination, String afterId, int most)
            throws SQLException {
        TableName of = destination.table().name();
        return Sql.first(
                connection,
                most,
                "SELECT id, row_keys, row_change FROM " + table + TableRows.ONE_TABLE + " AND id > ? ORDER BY id",
                row -> refused(
                        destination,
                        row.getString(1),
                        StoredKeys.read(destination, requireNonNullElse(row.getString(2), "")),
                        row.getString(3)),
                name,
                of.schema(),
                of.name(),
                afterId);
    }

    private static String inWords(Operation operation, String oldKey) {
        return operation.name().toLowerCase(Locale.ROOT) + " " + oldKey;
    }

    private static RefusedRows refused(Destination destination, String id, List<Row> keys, String change) {
        Operation vacating = keys.size() == 1 ? Operation.DELETE : Operation.UPDATE;
        return new RefusedRows(
                id,
                keys,
                keys.stream()
                        .filter(key -> change.equals(inWords(vacating, RowNames.key(destination, key))))
                        .toList());
    }

    void discard(Connection connection, TableName of, List<String> ids) throws SQLException {
        Sql.batch(
                connection,
                new Update(
                        "DELETE FROM " + table + TableRows.ONE_TABLE + " AND id = ?",
                        ids.stream()
                                .map(id -> List.<Object>of(name, of.schema(), of.name(), id))
                                .toList()));
    }

    List<Refusal> oldest(Connection connection, int most) throws SQLException {
        return Sql.first(
                connection,
                most,
                "SELECT source_schema, source_table, row_change, cause, refused_micros FROM " + table
                        + " WHERE replication = ? ORDER BY refused_micros",
                row -> new Refusal(
                        new TableName(row.getString(1), row.getString(2)),
                        row.getString(3),
                        row.getString(4),
                        Micros.toInstant(row.getLong(5))),
                name);
    }

    int discardAll(Connection connection) throws SQLException {
        return Sql.update(connection, "DELETE FROM " + table + " WHERE replication = ?", name);
    }

    void discard(Connection connection, TableName of) throws SQLException {
        Sql.update(connection, "DELETE FROM " + table + TableRows.ONE_TABLE, name, of.schema(), of.name());
    }
}
