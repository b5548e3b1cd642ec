package millrace.sql;

import java.security.SecureRandom;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Bookmark;
import millrace.api.data.Commit;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.target.Counts;
import millrace.api.target.Progress;
import millrace.api.target.TableProgress;
import org.jspecify.annotations.Nullable;

/** Reads and writes one replication's rows in Millrace's own tables. The caller commits. */
final class ControlTables {
    private static final int FORMAT = 1;
    private static final int MAX_NAME_IN_ID = 30;
    private static final String ONE_TABLE = " WHERE replication = ? AND source_schema = ? AND source_table = ?";

    private final Dialect.Control dialect;
    private final String name;
    private final String format;
    private final String replications;
    private final String tables;
    private final String counts;

    /** One owner's term. The id tells it from the same number in a replication that was dropped and set up anew. */
    record Epoch(String id, long number) {}

    ControlTables(Dialect.Control dialect, String name) {
        this.dialect = dialect;
        this.name = name;
        this.format = dialect.name("format");
        this.replications = dialect.name("replications");
        this.tables = dialect.name("tables");
        this.counts = dialect.name("counts");
    }

    @Nullable
    Progress read(Connection connection) throws SQLException {
        if (!exist(connection)) {
            return null;
        }
        boolean running = dialect.isLocked(connection, name);
        Map<TableName, TableProgress> states = new TreeMap<>();
        Map<TableName, Counts> totals = new TreeMap<>();
        Sql.list(connection, "SELECT * FROM " + tables + " WHERE replication = ?", ControlTables::tableProgress, name)
                .forEach(entry -> states.put(entry.getKey(), entry.getValue()));
        Sql.list(connection, "SELECT * FROM " + counts + " WHERE replication = ?", ControlTables::tableCounts, name)
                .forEach(entry -> totals.put(entry.getKey(), entry.getValue()));
        List<Progress> found = Sql.list(
                connection,
                "SELECT * FROM " + replications + " WHERE name = ?",
                row -> {
                    String position = row.getString("log_position");
                    long micros = row.getLong("current_as_of_micros");
                    return new Progress(
                            row.getString("id"),
                            position == null ? null : new Bookmark(row.getString("log_origin"), position),
                            running,
                            micros == 0 ? null : Instant.EPOCH.plus(micros, ChronoUnit.MICROS),
                            row.getString("error"),
                            states,
                            totals);
                },
                name);
        return found.isEmpty() ? null : found.get(0);
    }

    Epoch beginEpoch(Connection connection) throws SQLException {
        if (!exist(connection)) {
            dialect.prepare(connection);
            if (!exist(connection)) {
                create(connection);
            }
        }
        if (Sql.holds(connection, "SELECT dropped FROM " + replications + " WHERE name = ?", name)) {
            throw ReplicationException.stop(new Problem(
                    null,
                    "the replication is being dropped",
                    "let `millrace drop` finish, or run it again if it failed"));
        }
        if (Sql.update(
                        connection,
                        "UPDATE " + replications + " SET epoch = epoch + 1, error = NULL WHERE name = ?",
                        name)
                == 0) {
            Sql.update(
                    connection,
                    "INSERT INTO " + replications + " (name, id, epoch, dropped) VALUES (?, ?, 1, ?)",
                    name,
                    newId(),
                    false);
        }
        return Sql.one(
                connection,
                "SELECT id, epoch FROM " + replications + " WHERE name = ?",
                row -> new Epoch(row.getString(1), row.getLong(2)),
                name);
    }

    /** Holds the replication's row until the commit, so that no new owner can come between this check and it. */
    void checkOwner(Connection connection, Epoch epoch) throws SQLException {
        run(connection, owner(epoch));
    }

    /** The first bookmark is the present, and lag counts from it until a commit of the source says better. */
    void saveBookmark(Connection connection, Epoch epoch, Bookmark bookmark) throws SQLException {
        run(
                connection,
                asOwner(
                        epoch,
                        "log_origin = ?, log_position = ?, current_as_of_micros = coalesce(current_as_of_micros, ?)",
                        bookmark.origin(),
                        bookmark.position(),
                        ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now())));
    }

    /** Finds no row unless the epoch is the newest. */
    Update position(Epoch epoch, Commit reached) {
        return asOwner(
                epoch,
                "log_position = ?, current_as_of_micros = ?",
                reached.position().toString(),
                reached.epochMicros());
    }

    /** Changes nothing, and finds no row unless the epoch is the newest. */
    Update owner(Epoch epoch) {
        return asOwner(epoch, "epoch = epoch");
    }

    void saveError(Connection connection, Epoch epoch, String message) throws SQLException {
        run(connection, asOwner(epoch, "error = ?", message));
    }

    void saveTables(Connection connection, Map<TableName, TableProgress> changed) throws SQLException {
        for (Map.Entry<TableName, TableProgress> entry : changed.entrySet()) {
            TableName table = entry.getKey();
            TableProgress state = entry.getValue();
            @Nullable
            Object[] values = {
                state.phase().name(),
                state.created(),
                state.shape(),
                state.copy(),
                state.incarnation(),
                state.since(),
                name,
                table.schema(),
                table.name()
            };
            if (Sql.update(
                            connection,
                            "UPDATE " + tables
                                    + " SET phase = ?, created = ?, shape = ?, target_table = ?, incarnation = ?, since = ?"
                                    + ONE_TABLE,
                            values)
                    == 0) {
                Sql.update(
                        connection,
                        "INSERT INTO " + tables
                                + " (phase, created, shape, target_table, incarnation, since,"
                                + " replication, source_schema, source_table)"
                                + " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                        values);
                Sql.update(
                        connection,
                        "INSERT INTO " + counts + " VALUES (?, ?, ?, 0, 0, 0, 0, 0, 0)",
                        name,
                        table.schema(),
                        table.name());
            }
        }
    }

    void forget(Connection connection, Set<TableName> forgotten) throws SQLException {
        for (TableName table : forgotten) {
            for (String control : List.of(tables, counts)) {
                Sql.update(connection, "DELETE FROM " + control + ONE_TABLE, name, table.schema(), table.name());
            }
        }
    }

    Update counts(Map<Table, Counts> more) {
        List<List<Object>> runs = new ArrayList<>(more.size());
        more.forEach((table, added) -> runs.add(List.of(
                added.inserts(),
                added.updates(),
                added.deletes(),
                added.compensatedInserts(),
                added.compensatedUpdates(),
                added.compensatedDeletes(),
                name,
                table.name().schema(),
                table.name().name())));
        return new Update(
                "UPDATE " + counts + " SET inserts = inserts + ?, updates = updates + ?, deletes = deletes + ?,"
                        + " compensated_inserts = compensated_inserts + ?, compensated_updates = compensated_updates + ?,"
                        + " compensated_deletes = compensated_deletes + ?" + ONE_TABLE,
                runs);
    }

    /** Fences off the owner, and keeps another from coming. */
    void retire(Connection connection) throws SQLException {
        Sql.update(
                connection,
                "UPDATE " + replications + " SET epoch = epoch + 1, dropped = ? WHERE name = ?",
                true,
                name);
    }

    void delete(Connection connection) throws SQLException {
        Sql.update(connection, "DELETE FROM " + replications + " WHERE name = ?", name);
        for (String control : List.of(tables, counts)) {
            Sql.update(connection, "DELETE FROM " + control + " WHERE replication = ?", name);
        }
    }

    static ReplicationException fenced() {
        return ReplicationException.retry("another process has taken the replication over, or dropped it");
    }

    private Update asOwner(Epoch epoch, String assignments, Object... values) {
        List<Object> parameters = new ArrayList<>(List.of(values));
        parameters.addAll(List.of(name, epoch.id(), epoch.number()));
        return new Update(
                "UPDATE " + replications + " SET " + assignments + " WHERE name = ? AND id = ? AND epoch = ?",
                List.of(parameters));
    }

    private static void run(Connection connection, Update asOwner) throws SQLException {
        if (Sql.update(connection, asOwner.sql(), asOwner.runs().get(0).toArray()) != 1) {
            throw fenced();
        }
    }

    private boolean exist(Connection connection) throws SQLException {
        if (!dialect.exists(connection, "format")) {
            return false;
        }
        int stored = Sql.one(connection, "SELECT max(version) FROM " + format, row -> row.getInt(1));
        if (stored != FORMAT) {
            throw ReplicationException.stop(new Problem(
                    null,
                    "the target's control tables have format " + stored + ", and this Millrace reads format " + FORMAT,
                    "use the Millrace that wrote them, or a later one"));
        }
        return true;
    }

    private void create(Connection connection) throws SQLException {
        String table =
                "replication varchar(200) NOT NULL, source_schema varchar(200) NOT NULL, source_table varchar(200) NOT NULL";
        String key = "PRIMARY KEY (replication, source_schema, source_table)";
        for (String statement : List.of(
                "CREATE TABLE " + replications + " (name varchar(200) PRIMARY KEY, id varchar(60) NOT NULL,"
                        + " epoch bigint NOT NULL, dropped boolean NOT NULL, log_origin text, log_position text,"
                        + " current_as_of_micros bigint, error text)",
                "CREATE TABLE " + tables + " (" + table + ", phase varchar(20) NOT NULL, created boolean NOT NULL,"
                        + " shape text NOT NULL, target_table text NOT NULL, incarnation text NOT NULL, since text, "
                        + key + ")",
                "CREATE TABLE " + counts + " (" + table + ", inserts bigint NOT NULL, updates bigint NOT NULL,"
                        + " deletes bigint NOT NULL, compensated_inserts bigint NOT NULL,"
                        + " compensated_updates bigint NOT NULL, compensated_deletes bigint NOT NULL, " + key + ")",
                "CREATE TABLE " + format + " (version integer PRIMARY KEY)",
                "INSERT INTO " + format + " VALUES (" + FORMAT + ")")) {
            Sql.execute(connection, statement);
        }
    }

    /** Enough of the name for a person to recognise it at the source, and enough chance to make it unique there. */
    private String newId() {
        String readable = name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "_");
        return readable.substring(0, Math.min(readable.length(), MAX_NAME_IN_ID)) + "_"
                + HexFormat.of().toHexDigits(new SecureRandom().nextLong(), 12);
    }

    private static Map.Entry<TableName, TableProgress> tableProgress(ResultSet row) throws SQLException {
        return Map.entry(
                tableName(row),
                new TableProgress(
                        TableProgress.Phase.valueOf(row.getString("phase")),
                        row.getBoolean("created"),
                        row.getString("shape"),
                        row.getString("target_table"),
                        row.getString("incarnation"),
                        row.getString("since")));
    }

    private static Map.Entry<TableName, Counts> tableCounts(ResultSet row) throws SQLException {
        return Map.entry(
                tableName(row),
                new Counts(
                        row.getLong("inserts"),
                        row.getLong("updates"),
                        row.getLong("deletes"),
                        row.getLong("compensated_inserts"),
                        row.getLong("compensated_updates"),
                        row.getLong("compensated_deletes")));
    }

    private static TableName tableName(ResultSet row) throws SQLException {
        return new TableName(row.getString("source_schema"), row.getString("source_table"));
    }
}
