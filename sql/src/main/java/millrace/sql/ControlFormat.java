package millrace.sql;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;

/** The layout of Millrace's own tables, and the statements that lead to it from each earlier format. */
final class ControlFormat {
    static final int NONE = 0;
    /** The first with a quarantine and requests. */
    static final int UPKEEP = 3;

    /** The first that remembers a global script. */
    static final int SCRIPTED = 5;

    /** The first that remembers each table's {@code rename}. */
    static final int RENAMING = 6;

    static final int CURRENT = 6;

    private static final String TABLE =
            "replication {name} NOT NULL, source_schema {name} NOT NULL, source_table {name} NOT NULL";
    private static final String KEY = "PRIMARY KEY (replication, source_schema, source_table";

    private static final String PAUSE = "pause {word} DEFAULT 'NONE' NOT NULL";

    /** The catch-up counts are a part of the compensated ones, and the rest is lasting. */
    private static final List<String> HISTORY = List.of(
            "catch_up_inserts {count} DEFAULT 0 NOT NULL",
            "catch_up_updates {count} DEFAULT 0 NOT NULL",
            "catch_up_deletes {count} DEFAULT 0 NOT NULL",
            "origin {word} DEFAULT 'UNKNOWN' NOT NULL",
            "catch_up_until {text}",
            "catch_up_began_micros {count}",
            "catch_up_seen_micros {count}",
            "lasting_seen_micros {count}",
            "fetched_until {text}");

    private static final String UNFIT = "unfit_values {count} DEFAULT 0 NOT NULL";

    private static final List<String> OF_REPLICATION =
            List.of("starts_over integer DEFAULT 0 NOT NULL", "verified integer DEFAULT 0 NOT NULL");
    private static final List<String> OF_TABLE = List.of("lineage {text}", "asked {word}");

    private static final String ROW_KEYS = "row_keys {text}";
    private static final String GLOBAL_SCRIPT = "global_script {text}";
    private static final String RENAMES = "renames {text}";

    /** In the order in which they are created. The format comes last, since DDL may commit by itself. */
    private static final List<Map.Entry<String, String>> LAYOUT = List.of(
            Map.entry(
                    "replications",
                    "name {name} NOT NULL, id {word} NOT NULL, epoch {count} NOT NULL, dropped {flag} NOT NULL,"
                            + " log_origin {text}, log_position {text}, current_as_of_micros {count}, error {text}, "
                            + PAUSE + ", " + String.join(", ", OF_REPLICATION) + ", " + GLOBAL_SCRIPT
                            + ", PRIMARY KEY (name)"),
            Map.entry(
                    "tables",
                    TABLE + ", phase {word} NOT NULL, created {flag} NOT NULL, shape {text} NOT NULL,"
                            + " target_table {line} NOT NULL, incarnation {line} NOT NULL, since {text}, "
                            + String.join(", ", OF_TABLE) + ", " + RENAMES + ", " + KEY + ")"),
            Map.entry(
                    "counts",
                    TABLE + ", inserts {count} NOT NULL, updates {count} NOT NULL, deletes {count} NOT NULL,"
                            + " compensated_inserts {count} NOT NULL, compensated_updates {count} NOT NULL,"
                            + " compensated_deletes {count} NOT NULL, " + String.join(", ", HISTORY) + ", " + UNFIT
                            + ", " + KEY + ")"),
            Map.entry(
                    "marks",
                    TABLE + ", first_change integer NOT NULL, unit_end {text} NOT NULL, changes {text} NOT NULL, " + KEY
                            + ", first_change)"),
            Map.entry(
                    "outcomes",
                    "replication {name} NOT NULL, outcome {word} NOT NULL, units {count} NOT NULL,"
                            + " detail {text} NOT NULL, PRIMARY KEY (replication, outcome)"),
            Map.entry(
                    "quarantine",
                    TABLE + ", id {word} NOT NULL, refused_micros {count} NOT NULL, row_change {text} NOT NULL,"
                            + " cause {text} NOT NULL, " + ROW_KEYS + ", " + KEY + ", id)"),
            Map.entry("format", "version integer NOT NULL, PRIMARY KEY (version)"));

    final String replications;
    final String tables;
    final String counts;
    final String marks;
    final String outcomes;
    final String quarantine;

    private final String format;
    private final Dialect.Control dialect;

    ControlFormat(Dialect.Control dialect) {
        this.dialect = dialect;
        this.format = dialect.name("format");
        this.replications = dialect.name("replications");
        this.tables = dialect.name("tables");
        this.counts = dialect.name("counts");
        this.marks = dialect.name("marks");
        this.outcomes = dialect.name("outcomes");
        this.quarantine = dialect.name("quarantine");
    }

    /** The format that is stored, or {@link #NONE}. */
    int stored(Connection connection) throws SQLException {
        if (!dialect.exists(connection, "format")) {
            return NONE;
        }
        int stored = Sql.one(connection, "SELECT max(version) FROM " + format, row -> row.getInt(1));
        if (stored > CURRENT) {
            throw ReplicationException.stop(new Problem(
                    null,
                    "the target's control tables have format " + stored + ", and this Millrace reads up to format "
                            + CURRENT,
                    "use the Millrace that wrote them, or a later one"));
        }
        return stored;
    }

    /** Creates the tables, or brings them up to the current format. */
    void makeCurrent(Connection connection) throws SQLException {
        if (stored(connection) != CURRENT) {
            dialect.setUp(connection, () -> upgrade(connection, stored(connection)));
        }
    }

    private void upgrade(Connection connection, int from) throws SQLException {
        if (from == CURRENT) {
            return;
        }
        for (Map.Entry<String, String> table : LAYOUT) {
            OwnTypes.createIfMissing(connection, dialect, table.getKey(), table.getValue());
        }
        if (from == 1) {
            add(connection, replications, List.of(PAUSE));
            add(connection, counts, HISTORY);
        }
        if (from == 1 || from == 2) {
            add(connection, counts, List.of(UNFIT));
            add(connection, replications, OF_REPLICATION);
            add(connection, tables, OF_TABLE);
        }
        addIfMissing(connection, quarantine, ROW_KEYS);
        addIfMissing(connection, replications, GLOBAL_SCRIPT);
        addIfMissing(connection, tables, RENAMES);
        Sql.update(connection, "INSERT INTO " + format + " VALUES (?)", CURRENT);
    }

    /** Where DDL commits by itself, a kill may have come between this and the new version. */
    private void addIfMissing(Connection connection, String table, String column) throws SQLException {
        if (!Sql.columnsOf(connection, table).contains(column.split(" ", 2)[0])) {
            add(connection, table, List.of(column));
        }
    }

    private void add(Connection connection, String table, List<String> columns) throws SQLException {
        for (String column : columns) {
            Sql.execute(connection, "ALTER TABLE " + table + " ADD " + OwnTypes.spelled(column, dialect));
        }
    }
}
