package millrace.sql;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Bookmark;
import millrace.api.data.Commit;
import millrace.api.data.Micros;
import millrace.api.data.Position;
import millrace.api.data.Table;
import millrace.api.data.TableKind;
import millrace.api.data.TableName;
import millrace.api.target.Ledger;
import millrace.api.target.Neighbour;
import millrace.api.target.Outcome;
import millrace.api.target.Pause;
import millrace.api.target.Progress;
import millrace.api.target.Requests;
import millrace.api.target.TableProgress;
import millrace.api.target.Term;
import millrace.sql.history.Registrar;
import org.jspecify.annotations.Nullable;

/** Reads and writes one replication's own row in Millrace's tables, and leads to its other rows. The caller commits. */
final class ControlTables {
    final TableRows tables;
    final Quarantine quarantine;
    final SqlSyncTables sync;
    final boolean holdsStages;
    private final Dialect.Control dialect;
    private final ControlFormat format;
    private final String name;

    ControlTables(Link link, String name, boolean holdsStages) {
        this.holdsStages = holdsStages;
        this.dialect = link.dialect.control();
        this.sync = new SqlSyncTables(link);
        this.format = new ControlFormat(dialect);
        this.tables = new TableRows(format, name);
        this.quarantine = new Quarantine(format, name);
        this.name = name;
    }

    @Nullable
    Progress read(Connection connection) throws SQLException {
        int version = format.stored(connection);
        return version == ControlFormat.NONE
                ? null
                : new ProgressReader(connection, format, version, name).read(dialect.isLocked(connection, name));
    }

    List<Neighbour> neighbours(Connection connection, @Nullable String copy) throws SQLException {
        return format.stored(connection) == ControlFormat.NONE ? List.of() : tables.neighbours(connection, copy);
    }

    /** Whether the register has to be kept true to it. */
    boolean lists(Table table) {
        return holdsStages && table.kind() instanceof TableKind.History;
    }

    Registrar registrar(Link link) {
        return new Registrar(link.connection, link.dialect, name);
    }

    Term beginEpoch(Connection connection) throws SQLException {
        register(connection);
        Sql.update(connection, update("epoch = epoch + 1, error = NULL"), name);
        return Sql.one(
                connection,
                "SELECT id, epoch FROM " + format.replications + " WHERE name = ?",
                row -> new Term(row.getString(1), row.getLong(2)),
                name);
    }

    /** Makes sure that the tables are current, and that the replication has its rows in them. */
    private void register(Connection connection) throws SQLException {
        format.makeCurrent(connection);
        if (!isRegistered(connection)) {
            dialect.setUp(connection, () -> addRows(connection));
        }
    }

    private void addRows(Connection connection) throws SQLException {
        if (!hasRow(connection, format.replications + " WHERE name = ?")) {
            Sql.update(
                    connection,
                    "INSERT INTO " + format.replications + " (name, id, epoch, dropped) VALUES (?, ?, 0, ?)",
                    name,
                    Term.newId(name),
                    false);
        }
        if (!hasRow(connection, format.outcomes + " WHERE replication = ?")) {
            Sql.batch(
                    connection,
                    new Update(
                            "INSERT INTO " + format.outcomes + " VALUES (?, ?, 0, '')",
                            Stream.of(Outcome.values())
                                    .map(outcome -> List.<Object>of(name, outcome.name()))
                                    .toList()));
        }
    }

    private boolean isRegistered(Connection connection) throws SQLException {
        if (Sql.holds(connection, "SELECT dropped FROM " + format.replications + " WHERE name = ?", name)) {
            throw ReplicationException.stop(new Problem(
                    null,
                    "the replication is being dropped",
                    "let `millrace drop` finish, or run it again if it failed"));
        }
        return hasRow(connection, format.replications + " WHERE name = ?")
                && hasRow(connection, format.outcomes + " WHERE replication = ?");
    }

    private boolean hasRow(Connection connection, String rows) throws SQLException {
        return !Sql.list(connection, "SELECT 1 FROM " + rows, row -> true, name).isEmpty();
    }

    /** Holds the replication's row until the commit, so that no new owner can come between this check and it. */
    void checkOwner(Connection connection, Term epoch) throws SQLException {
        run(connection, owner(epoch));
    }

    /** The first bookmark is the present, and lag counts from it until a commit of the source says better. */
    void saveBookmark(Connection connection, Term epoch, Bookmark bookmark) throws SQLException {
        run(
                connection,
                asOwner(
                        epoch,
                        "log_origin = ?, log_position = ?, current_as_of_micros = coalesce(current_as_of_micros, ?)",
                        bookmark.origin(),
                        bookmark.position(),
                        Micros.now()));
    }

    /** Finds no row unless the epoch is the newest. */
    Update position(Term epoch, Commit reached) {
        return asOwner(
                epoch,
                "log_position = ?, current_as_of_micros = ?",
                reached.position().stored(),
                reached.epochMicros());
    }

    /** Changes nothing, and finds no row unless the epoch is the newest. */
    Update owner(Term epoch) {
        return asOwner(epoch, "epoch = epoch");
    }

    void saveError(Connection connection, Term epoch, String message) throws SQLException {
        run(connection, asOwner(epoch, "error = ?", message));
    }

    List<Update> ledger(Ledger ledger) {
        List<List<Object>> outcomes = new ArrayList<>();
        ledger.outcomes().forEach((outcome, detail) -> outcomes.add(List.of(detail, name, outcome.name())));
        List<Update> updates = new ArrayList<>(tables.add(ledger));
        updates.add(new Update(
                "UPDATE " + format.outcomes
                        + " SET units = units + 1, detail = ? WHERE replication = ? AND outcome = ?",
                outcomes));
        return updates;
    }

    void pause(Connection connection) throws SQLException {
        register(connection);
        movePause(connection, Pause.NONE, Pause.ASKED);
    }

    void resume(Connection connection, Position catchUpUntil) throws SQLException {
        Sql.update(connection, update("pause = ?"), Pause.NONE.name(), name);
        tables.resume(connection, catchUpUntil);
    }

    /** A replication that was dropped is not paused. */
    Pause readPause(Connection connection) throws SQLException {
        return Sql.list(
                        connection,
                        "SELECT pause FROM " + format.replications + " WHERE name = ?",
                        row -> Pause.valueOf(row.getString(1)),
                        name)
                .stream()
                .findFirst()
                .orElse(Pause.NONE);
    }

    void movePause(Connection connection, Pause from, Pause to) throws SQLException {
        Sql.update(connection, update("pause = ?") + " AND pause = ?", to.name(), name, from.name());
    }

    void ask(Connection connection, Requests requests) throws SQLException {
        register(connection);
        if (requests.startOver()) {
            Sql.update(connection, update("starts_over = 1"), name);
        }
        for (Map.Entry<TableName, TableProgress.Phase> table : requests.tables().entrySet()) {
            tables.ask(connection, table.getKey(), table.getValue());
        }
    }

    boolean isAsked(Connection connection) throws SQLException {
        return hasRow(connection, format.replications + " r WHERE name = ? AND (" + asked() + ")");
    }

    boolean isPausedOrAsked(Connection connection) throws SQLException {
        return hasRow(
                connection,
                format.replications + " r WHERE name = ? AND (pause <> '" + Pause.NONE + "' OR " + asked() + ")");
    }

    private String asked() {
        return "starts_over = 1 OR EXISTS (SELECT 1 FROM " + format.tables
                + " t WHERE t.replication = r.name AND t.asked IS NOT NULL)";
    }

    void startOver(Connection connection) throws SQLException {
        Sql.update(connection, update("starts_over = 0, verified = 0, log_origin = NULL, log_position = NULL"), name);
        Sql.batch(connection, tables.unmark());
        tables.reloadAll(connection);
    }

    void saveGlobalScript(Connection connection, @Nullable String location) throws SQLException {
        if (location == null) {
            Sql.update(connection, update("global_script = NULL"), name);
        } else {
            Sql.update(connection, update("global_script = ?"), location, name);
        }
    }

    void recordVerified(Connection connection, boolean equal) throws SQLException {
        Sql.update(connection, update("verified = ?"), equal ? 1 : 0, name);
    }

    /** The copy then differs from the source for good. */
    int discardQuarantined(Connection connection) throws SQLException {
        int changes = hasQuarantine(connection) ? quarantine.discardAll(connection) : 0;
        if (changes > 0) {
            recordVerified(connection, false);
        }
        return changes;
    }

    boolean hasQuarantine(Connection connection) throws SQLException {
        return format.stored(connection) >= ControlFormat.UPKEEP;
    }

    /** Fences off the owner, and keeps another from coming. */
    void retire(Connection connection) throws SQLException {
        Sql.update(connection, update("epoch = epoch + 1, dropped = ?"), true, name);
    }

    void delete(Connection connection) throws SQLException {
        format.makeCurrent(connection);
        Sql.update(connection, "DELETE FROM " + format.replications + " WHERE name = ?", name);
        for (String control : List.of(format.tables, format.counts, format.marks, format.outcomes, format.quarantine)) {
            Sql.update(connection, "DELETE FROM " + control + " WHERE replication = ?", name);
        }
    }

    static ReplicationException fenced() {
        return ReplicationException.retry("another process has taken the replication over, or dropped it");
    }

    private String update(String assignments) {
        return "UPDATE " + format.replications + " SET " + assignments + " WHERE name = ?";
    }

    private Update asOwner(Term epoch, String assignments, Object... values) {
        List<Object> parameters = new ArrayList<>(List.of(values));
        parameters.addAll(List.of(name, epoch.id(), epoch.epoch()));
        return new Update(update(assignments) + " AND id = ? AND epoch = ?", List.of(parameters));
    }

    private static void run(Connection connection, Update asOwner) throws SQLException {
        if (Sql.update(connection, asOwner.sql(), asOwner.runs().get(0).toArray()) != 1) {
            throw fenced();
        }
    }

    /** Commits what the action writes, durably, unless the term is over. */
    void store(Link link, Term term, String doing, Sql.Action action) {
        link.transact(doing, () -> {
            checkOwner(link.connection, term);
            action.run();
            link.dialect.control().makeDurable(link.connection);
            return true;
        });
    }
}
