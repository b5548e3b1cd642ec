package millrace.sql;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import millrace.api.data.TableName;
import millrace.api.sync.Settlement;
import millrace.api.sync.SyncTables;
import millrace.api.target.Pace;
import org.jspecify.annotations.Nullable;

/** The marks and the conflicts. Only a two-way replication creates their tables, so they are no part of the control format. */
final class SqlSyncTables implements SyncTables {
    private static final String MARK_COLUMNS =
            "id {word} NOT NULL, turn {count} NOT NULL, seen {text} NOT NULL, note {text} NOT NULL, PRIMARY KEY (id)";

    private final Link link;
    private final Dialect.Control dialect;
    private final String marks;
    private final ConflictTable conflicts;
    private volatile boolean localWrites;
    private volatile @Nullable String joined;

    SqlSyncTables(Link link) {
        this.link = link;
        this.dialect = link.dialect.control();
        this.marks = dialect.name(MARKS);
        this.conflicts = new ConflictTable(dialect);
    }

    @Override
    public void expectLocalWrites() {
        localWrites = true;
        link.dialect.expectLocalWrites();
    }

    /** A second writer would only wait for the mark's row. */
    Pace pace() {
        return localWrites ? Pace.ONE_WRITER : link.dialect.pace();
    }

    @Override
    public void join(String id, boolean asHub) {
        if (seen(id) == null) {
            link.durably("set up Millrace's own tables", () -> dialect.setUp(link.connection, () -> create(id, asHub)));
        }
        joined = id;
    }

    private void create(String id, boolean asHub) throws SQLException {
        if (asHub) {
            OwnTypes.createIfMissing(link.connection, dialect, ConflictTable.NAME, ConflictTable.COLUMNS);
        }
        OwnTypes.createIfMissing(link.connection, dialect, MARKS, MARK_COLUMNS);
        if (readSeen(id).isEmpty()) {
            Sql.update(link.connection, "INSERT INTO " + marks + " VALUES (?, 0, '', '')", id);
        }
    }

    @Override
    public @Nullable String seen(String id) {
        return link.transact("read the replication's state", () -> readSeen(id)).orElse(null);
    }

    private Optional<String> readSeen(String id) throws SQLException {
        return !dialect.exists(link.connection, MARKS)
                ? Optional.empty()
                : Sql.list(link.connection, "SELECT seen FROM " + marks + " WHERE id = ?", row -> row.getString(1), id)
                        .stream()
                        .findFirst();
    }

    @Override
    public void see(String position) {
        link.durably("store the replication's state", () -> see(link.connection, position));
    }

    void see(Connection connection, String position) throws SQLException {
        change(connection, "note = '', seen = ?", position);
    }

    void mark(Connection connection, String note) throws SQLException {
        change(connection, "note = ?", note);
    }

    /** Comes before a transaction's first change to a copy. Does nothing in a one-way replication. */
    void markOrigin(Link writer) {
        if (joined != null) {
            writer.run("mark a transaction", () -> mark(writer.connection, ""));
        }
    }

    /** The turn makes it a change, which MySQL would otherwise not log. */
    private void change(Connection connection, String assignments, String value) throws SQLException {
        String statement = "UPDATE " + marks + " SET turn = turn + 1, " + assignments + " WHERE id = ?";
        if (Sql.update(connection, statement, value, requireNonNull(joined)) != 1) {
            throw ControlTables.fenced();
        }
    }

    boolean hasOthers(Connection connection) throws SQLException {
        return Sql.holds(connection, "SELECT count(*) > 0 FROM " + marks + " WHERE id <> ?", requireNonNull(joined));
    }

    void record(Connection connection, List<Settlement> settled) throws SQLException {
        conflicts.add(connection, requireNonNull(joined), settled);
    }

    @Override
    public List<Settlement> conflicts(String id, int most) {
        return link.transact(
                "read the conflicts", () -> hasConflicts() ? conflicts.newest(link.connection, id, most) : List.of());
    }

    @Override
    public Map<TableName, Long> countConflicts(String id) {
        return link.transact(
                "count the conflicts", () -> hasConflicts() ? conflicts.count(link.connection, id) : Map.of());
    }

    private boolean hasConflicts() throws SQLException {
        return dialect.exists(link.connection, ConflictTable.NAME);
    }

    @Override
    public void leave(String id) {
        if (seen(id) != null) {
            link.durably(
                    "drop the replication",
                    () -> Sql.update(link.connection, "DELETE FROM " + marks + " WHERE id = ?", id));
        }
    }
}
