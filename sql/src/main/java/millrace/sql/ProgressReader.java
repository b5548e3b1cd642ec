package millrace.sql;

import static java.util.Objects.requireNonNullElse;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Base64;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import millrace.api.data.Bookmark;
import millrace.api.data.Micros;
import millrace.api.data.TableName;
import millrace.api.target.Counts;
import millrace.api.target.History;
import millrace.api.target.Mark;
import millrace.api.target.Outcome;
import millrace.api.target.Pause;
import millrace.api.target.Progress;
import millrace.api.target.Requests;
import millrace.api.target.TableProgress;
import millrace.api.target.Tally;
import org.jspecify.annotations.Nullable;

/** Reads one replication's rows in Millrace's own tables, in any format that has been released. Changes nothing. */
final class ProgressReader {
    private final Connection connection;
    private final ControlFormat format;
    private final String name;
    private final boolean firstFormat;
    private final boolean hasUpkeep;
    private final boolean hasGlobalScript;
    private final boolean hasRenames;
    private final Map<TableName, TableProgress.Phase> asked = new TreeMap<>();
    private final Map<TableName, Long> quarantined = new TreeMap<>();
    private final Map<TableName, TableProgress> tables = new TreeMap<>();
    private final Map<TableName, Counts> counts = new TreeMap<>();
    private final Map<TableName, History> histories = new TreeMap<>();
    private final Map<Outcome, Outcome.Count> outcomes = new EnumMap<>(Outcome.class);
    private @Nullable Mark mark;

    ProgressReader(Connection connection, ControlFormat format, int version, String name) {
        this.connection = connection;
        this.format = format;
        this.name = name;
        this.firstFormat = version == 1;
        this.hasUpkeep = version >= ControlFormat.UPKEEP;
        this.hasGlobalScript = version >= ControlFormat.SCRIPTED;
        this.hasRenames = version >= ControlFormat.RENAMING;
    }

    @Nullable
    Progress read(boolean running) throws SQLException {
        each(format.tables, this::readTable);
        each(format.counts, this::readCounts);
        if (!firstFormat) {
            each(format.marks, this::readMark);
            each(format.outcomes, this::readOutcome);
        }
        if (hasUpkeep) {
            Sql.each(
                    connection,
                    "SELECT source_schema, source_table, count(*) FROM " + format.quarantine
                            + " WHERE replication = ? GROUP BY source_schema, source_table",
                    row -> quarantined.put(tableName(row), row.getLong(3)),
                    name);
        }
        List<Progress> found = Sql.list(
                connection,
                "SELECT * FROM " + format.replications + " WHERE name = ?",
                row -> progress(row, running),
                name);
        return found.isEmpty() ? null : found.get(0);
    }

    private Progress progress(ResultSet row, boolean running) throws SQLException {
        return new Progress(
                row.getString("id"),
                bookmark(row),
                mark,
                running,
                row.getBoolean("dropped"),
                firstFormat ? Pause.NONE : Pause.valueOf(row.getString("pause")),
                instant(row, "current_as_of_micros"),
                row.getString("error"),
                tables,
                counts,
                histories,
                outcomes,
                new Requests(asked, hasUpkeep && row.getInt("starts_over") == 1),
                quarantined,
                hasUpkeep && row.getInt("verified") == 1,
                hasGlobalScript ? row.getString("global_script") : null);
    }

    private void readTable(ResultSet row) throws SQLException {
        String request = hasUpkeep ? row.getString("asked") : null;
        if (request != null) {
            asked.put(tableName(row), TableProgress.Phase.valueOf(request));
        }
        tables.put(
                tableName(row),
                new TableProgress(
                        TableProgress.Phase.valueOf(row.getString("phase")),
                        row.getBoolean("created"),
                        row.getString("shape"),
                        hasUpkeep ? requireNonNullElse(row.getString("lineage"), "") : "",
                        row.getString("target_table"),
                        row.getString("incarnation"),
                        row.getString("since"),
                        hasRenames ? row.getString("renames") : null));
    }

    private void readCounts(ResultSet row) throws SQLException {
        Tally catchUp = firstFormat ? Tally.NONE : tally(row, "catch_up_");
        counts.put(
                tableName(row),
                new Counts(tally(row, ""), catchUp, tally(row, "compensated_").minus(catchUp)));
        if (!firstFormat) {
            histories.put(
                    tableName(row),
                    new History(
                            History.Origin.valueOf(row.getString("origin")),
                            row.getString("catch_up_until"),
                            instant(row, "catch_up_began_micros"),
                            instant(row, "catch_up_seen_micros"),
                            instant(row, "lasting_seen_micros"),
                            row.getString("fetched_until"),
                            hasUpkeep ? row.getLong("unfit_values") : 0));
        }
    }

    private void readMark(ResultSet row) throws SQLException {
        Mark all = mark == null ? new Mark(row.getString("unit_end"), new HashMap<>()) : mark;
        all.changes()
                .computeIfAbsent(tableName(row), unused -> new BitSet())
                .or(BitSet.valueOf(Base64.getDecoder().decode(row.getString("changes"))));
        mark = all;
    }

    private void readOutcome(ResultSet row) throws SQLException {
        outcomes.put(
                Outcome.valueOf(row.getString("outcome")),
                new Outcome.Count(row.getLong("units"), row.getString("detail")));
    }

    private void each(String table, Sql.RowAction action) throws SQLException {
        Sql.each(connection, "SELECT * FROM " + table + " WHERE replication = ?", action, name);
    }

    private static Tally tally(ResultSet row, String prefix) throws SQLException {
        return new Tally(
                row.getLong(prefix + "inserts"), row.getLong(prefix + "updates"), row.getLong(prefix + "deletes"));
    }

    private static @Nullable Instant instant(ResultSet row, String column) throws SQLException {
        long micros = row.getLong(column);
        return micros == 0 ? null : Micros.toInstant(micros);
    }

    static @Nullable Bookmark bookmark(ResultSet row) throws SQLException {
        String position = row.getString("log_position");
        return position == null ? null : new Bookmark(row.getString("log_origin"), position);
    }

    static TableName tableName(ResultSet row) throws SQLException {
        return new TableName(row.getString("source_schema"), row.getString("source_table"));
    }
}
