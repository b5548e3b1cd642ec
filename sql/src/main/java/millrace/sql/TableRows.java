package millrace.sql;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import millrace.api.data.Micros;
import millrace.api.data.Position;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.target.History;
import millrace.api.target.Ledger;
import millrace.api.target.Mark;
import millrace.api.target.Neighbour;
import millrace.api.target.TableProgress;
import millrace.api.target.Tally;
import org.jspecify.annotations.Nullable;

/** Writes one replication's rows about each table: its phase, its counts and its marks. The caller commits. */
final class TableRows {
    static final String ONE_TABLE = " WHERE replication = ? AND source_schema = ? AND source_table = ?";

    private final ControlFormat format;
    private final String name;

    TableRows(ControlFormat format, String name) {
        this.format = format;
        this.name = name;
    }

    void save(Connection connection, TableName table, TableProgress state) throws SQLException {
        @Nullable
        Object[] values = {
            state.phase().name(),
            state.created(),
            state.shape(),
            state.lineage(),
            state.copy(),
            state.incarnation(),
            state.since(),
            state.renames(),
            name,
            table.schema(),
            table.name()
        };
        String update = "UPDATE " + format.tables
                + " SET phase = ?, created = ?, shape = ?, lineage = ?, target_table = ?, incarnation = ?, since = ?, renames = ?"
                + ONE_TABLE;
        if (Sql.update(connection, update, values) == 0) {
            Sql.update(
                    connection,
                    "INSERT INTO " + format.tables
                            + " (phase, created, shape, lineage, target_table, incarnation, since, renames,"
                            + " replication, source_schema, source_table) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                    values);
            Sql.update(
                    connection,
                    "INSERT INTO " + format.counts
                            + " (replication, source_schema, source_table, inserts, updates, deletes,"
                            + " compensated_inserts, compensated_updates, compensated_deletes)"
                            + " VALUES (?, ?, ?, 0, 0, 0, 0, 0, 0)",
                    name,
                    table.schema(),
                    table.name());
        }
    }

    void start(Connection connection, Map<TableName, History.Start> starts) throws SQLException {
        List<List<Object>> runs = new ArrayList<>();
        starts.forEach(
                (table, start) -> runs.add(of(table, start.origin().name(), start.catchUpUntil(), Micros.now())));
        Sql.batch(connection, counts("origin = ?, catch_up_until = ?, catch_up_began_micros = ?", runs));
    }

    void resume(Connection connection, Position catchUpUntil) throws SQLException {
        Sql.update(
                connection,
                "UPDATE " + format.counts + " SET catch_up_until = ?,"
                        + " catch_up_began_micros = CASE origin WHEN 'LOADED' THEN catch_up_began_micros ELSE ? END WHERE replication = ?",
                catchUpUntil.toString(),
                Micros.now(),
                name);
    }

    void forget(Connection connection, TableName table) throws SQLException {
        for (String control : ofTables()) {
            Sql.update(
                    connection, "DELETE FROM " + control + ONE_TABLE, of(table).toArray());
        }
    }

    void rename(Connection connection, TableName former, TableName table) throws SQLException {
        forget(connection, table);
        for (String control : ofTables()) {
            Sql.update(
                    connection,
                    "UPDATE " + control + " SET source_schema = ?, source_table = ?" + ONE_TABLE,
                    of(former, table.schema(), table.name()).toArray());
        }
    }

    /** A null phase removes the request. */
    void ask(Connection connection, TableName table, TableProgress.@Nullable Phase phase) throws SQLException {
        Sql.update(
                connection,
                "UPDATE " + format.tables + " SET asked = ?" + ONE_TABLE,
                phase == null ? null : phase.name(),
                name,
                table.schema(),
                table.name());
    }

    void reloadAll(Connection connection) throws SQLException {
        Sql.update(
                connection,
                "UPDATE " + format.tables
                        + " SET phase = 'RELOADING', since = NULL WHERE replication = ? AND phase IN ('INDEXING', 'FOLLOWING', 'RELOADING', 'REPAIRING')",
                name);
        Sql.update(
                connection,
                "UPDATE " + format.counts + " SET catch_up_until = NULL, fetched_until = NULL WHERE replication = ?",
                name);
    }

    private List<String> ofTables() {
        return List.of(format.tables, format.counts, format.marks, format.quarantine);
    }

    /** Those that write to one copy, or with null to any. */
    List<Neighbour> neighbours(Connection connection, @Nullable String copy) throws SQLException {
        return Sql.list(
                connection,
                "SELECT r.name, r.id, r.log_origin, r.log_position, t.source_schema, t.source_table, t.target_table FROM "
                        + format.tables + " t JOIN " + format.replications
                        + " r ON r.name = t.replication WHERE r.name <> ?"
                        + (copy == null ? "" : " AND t.target_table = ?"),
                row -> new Neighbour(
                        row.getString("name"),
                        row.getString("id"),
                        ProgressReader.bookmark(row),
                        ProgressReader.tableName(row),
                        row.getString("target_table")),
                (copy == null ? List.of(name) : List.of(name, copy)).toArray());
    }

    /** Only the first has runs unless something was compensated. */
    List<Update> add(Ledger ledger) {
        List<List<Object>> changes = new ArrayList<>();
        List<List<Object>> catchUp = new ArrayList<>();
        List<List<Object>> lasting = new ArrayList<>();
        List<List<Object>> fetched = new ArrayList<>();
        ledger.counts().forEach((table, counts) -> {
            changes.add(of(table.name(), numbers(counts.changes(), counts.compensated())));
            if (counts.catchUp().total() > 0) {
                Tally tally = counts.catchUp();
                catchUp.add(of(table.name(), tally.inserts(), tally.updates(), tally.deletes(), Micros.now()));
            }
            if (counts.lasting().total() > 0) {
                lasting.add(of(table.name(), Micros.now()));
            }
        });
        ledger.fetchedUntil().forEach((table, position) -> fetched.add(of(table.name(), position.toString())));
        return List.of(
                counts(
                        "inserts = inserts + ?, updates = updates + ?, deletes = deletes + ?,"
                                + " compensated_inserts = compensated_inserts + ?, compensated_updates = compensated_updates + ?,"
                                + " compensated_deletes = compensated_deletes + ?",
                        changes),
                counts(
                        "catch_up_inserts = catch_up_inserts + ?, catch_up_updates = catch_up_updates + ?,"
                                + " catch_up_deletes = catch_up_deletes + ?, catch_up_seen_micros = ?",
                        catchUp),
                counts("lasting_seen_micros = ?", lasting),
                counts("fetched_until = ?", fetched));
    }

    Update countUnfit(Map<Table, Long> values) {
        List<List<Object>> runs = new ArrayList<>();
        values.forEach((table, count) -> runs.add(of(table.name(), count)));
        return counts("unfit_values = unfit_values + ?", runs);
    }

    /** Two shares of a table never hold the same change, so the first one of each tells their rows apart. */
    Update mark(Mark mark) {
        List<List<Object>> runs = new ArrayList<>();
        mark.changes()
                .forEach((table, numbers) -> runs.add(of(
                        table,
                        numbers.nextSetBit(0),
                        mark.end(),
                        Base64.getEncoder().encodeToString(numbers.toByteArray()))));
        return new Update(
                "INSERT INTO " + format.marks
                        + " (first_change, unit_end, changes, replication, source_schema, source_table)"
                        + " VALUES (?, ?, ?, ?, ?, ?)",
                runs);
    }

    Update unmark() {
        return new Update("DELETE FROM " + format.marks + " WHERE replication = ?", List.of(List.of(name)));
    }

    private Update counts(String assignments, List<List<Object>> runs) {
        return runs.isEmpty()
                ? Update.NONE
                : new Update("UPDATE " + format.counts + " SET " + assignments + ONE_TABLE, runs);
    }

    private static Object[] numbers(Tally first, Tally second) {
        return new Object[] {
            first.inserts(), first.updates(), first.deletes(), second.inserts(), second.updates(), second.deletes()
        };
    }

    /** The values, and after them the three that name the table's row. */
    private List<Object> of(TableName table, Object... values) {
        List<Object> run = new ArrayList<>(values.length + 3);
        Collections.addAll(run, values);
        Collections.addAll(run, name, table.schema(), table.name());
        return run;
    }
}
