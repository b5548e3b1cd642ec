package millrace.mysql.source;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import millrace.api.connector.Problem;
import millrace.api.data.Bookmark;
import millrace.api.data.Position;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.source.ChangeStream;
import millrace.api.source.Evolution;
import millrace.api.source.Interest;
import millrace.api.source.Log;
import millrace.api.source.Past;
import millrace.api.source.Snapshot;
import millrace.mysql.binlog.BinlogPosition;
import millrace.mysql.binlog.BinlogStream;
import millrace.mysql.binlog.DdlHistory;
import millrace.mysql.binlog.Head;
import millrace.mysql.binlog.Lineage;
import millrace.mysql.binlog.LogFile;
import millrace.mysql.binlog.Unlogged;
import millrace.mysql.session.Server;
import millrace.mysql.snapshot.MysqlSnapshot;
import millrace.mysql.values.CodePage;
import millrace.mysql.values.CodePages;
import millrace.sql.SourceLink;
import millrace.sql.Sql;
import org.jspecify.annotations.Nullable;

/** A server's binary log. It holds nothing for a replication, so there is nothing to create or to release. */
final class MysqlLog implements Log {
    private final Server server;
    private final SourceLink catalog;
    private final Unlogged rows;
    private final CodePages characters;
    private final Consumer<ChangeStream> opened;
    private final DdlHistory history;
    private final Supplier<Set<TableName>> busy;

    MysqlLog(
            Server server,
            SourceLink catalog,
            Unlogged rows,
            CodePages characters,
            DdlHistory history,
            Supplier<Set<TableName>> busy,
            Consumer<ChangeStream> opened) {
        this.busy = busy;
        this.history = history;
        this.server = server;
        this.catalog = catalog;
        this.rows = rows;
        this.characters = characters;
        this.opened = opened;
    }

    @Override
    public Position position(String stored) {
        return BinlogPosition.parse(stored);
    }

    @Override
    public List<Problem> check(@Nullable Bookmark resume) {
        return catalog.get("check the log", connection -> new LogChecks(server, connection).problems(resume));
    }

    @Override
    public List<Problem> checkSnapshot(Bookmark snapshot) {
        return check(snapshot);
    }

    /** {@link #check} takes another server for a replica, and so it does a shard whose transactions have higher numbers. */
    @Override
    public boolean holds(Bookmark bookmark) {
        return BinlogPosition.parse(bookmark.position()).isInSameLogAs((BinlogPosition) end())
                && check(bookmark).isEmpty();
    }

    @Override
    public Bookmark open(List<Table> tables, @Nullable Bookmark resume) {
        requireFree(table -> resume == null);
        Problem.stopAtAny(check(resume));
        BinlogPosition position = resume == null
                ? catalog.get("find the end of the log", this::start)
                : pastPurged(position(resume.position()));
        return new Bookmark(server.login().database(), position.toString());
    }

    /** Some read the log from a stored position without opening it. */
    private BinlogPosition pastPurged(Position position) {
        return catalog.get(
                "check the log", connection -> new LogChecks(server, connection).pastPurged((BinlogPosition) position));
    }

    /** The rows of an XA transaction that is prepared now lie further back, so following begins once it has ended. One that stays prepared stops the run if it ever commits. */
    private BinlogPosition start(Connection connection) throws SQLException {
        Head head = new Head(server, connection);
        BinlogPosition first = head.beforePrepared();
        return first.covers(head.end()) ? first : head.dated(head.exactEnd()).rereading(first);
    }

    @Override
    public List<Evolution> evolve(
            List<Table> tables, Map<TableName, Past> pasts, @Nullable Position applied, boolean doubt) {
        // Any other may be in the making, by a CREATE TABLE … SELECT that takes hours.
        requireFree(pasts::containsKey);
        return evolver().evolve(tables, pasts, applied == null ? null : pastPurged(applied), doubt);
    }

    @Override
    public Optional<Evolution> interim(Evolution whole, Past past, Position applied, boolean outgrown) {
        return evolver().interim(whole, past, (BinlogPosition) applied, outgrown);
    }

    @Override
    public Optional<TableName> presentName(TableName former, Past past, Position applied) {
        return Optional.of(evolver().lastNameOf(former, (BinlogPosition) applied));
    }

    @Override
    public boolean missesColumn(Table table, String lineage) {
        return Lineage.parse(lineage).addsColumnBeyond(table);
    }

    /** A table that the survey lacks for a moment must not be taken for dropped, or miss the first load. */
    private void requireFree(Predicate<TableName> needed) {
        busy.get().stream().filter(needed).findAny().ifPresent(table -> {
            throw Surveyor.locked(table);
        });
    }

    private Evolver evolver() {
        return new Evolver(
                history,
                this::context,
                (name, shape) -> catalog.get(
                        "read a character set",
                        connection -> Surveyor.recall(server, connection, characters, name, shape)),
                name -> catalog.get("check the privileges", connection -> {
                    Privileges.requireWhole(connection, name);
                    return true;
                }));
    }

    private BinlogStream.Context context() {
        return catalog.get(
                "find the end of the log",
                connection -> new BinlogStream.Context(
                        new Head(server, connection).end(),
                        Sql.holds(connection, "SELECT @@lower_case_table_names > 0"),
                        rows,
                        this::charactersOf));
    }

    @Override
    public ChangeStream branch(Snapshot snapshot, Map<Table, Interest> tables) {
        return follow(((MysqlSnapshot) snapshot).branchPoint(), tables);
    }

    @Override
    public ChangeStream follow(Position from, Map<Table, Interest> tables) {
        ChangeStream stream = new BinlogStream(server, pastPurged(from), tables, context());
        opened.accept(stream);
        return stream;
    }

    private CodePage charactersOf(int collation) {
        return catalog.get("read a character set", connection -> {
            List<String> names = Sql.list(
                    connection,
                    "SELECT character_set_name FROM information_schema.collations WHERE id = ? AND id <> 63",
                    row -> row.getString(1),
                    collation);
            return names.isEmpty() ? CodePage.UTF8 : characters.of(connection, names.get(0));
        });
    }

    @Override
    public Position end() {
        return catalog.get("find the end of the log", connection -> new Head(server, connection).end());
    }

    @Override
    public Backlog backlog(@Nullable Position applied) {
        return catalog.get(
                "measure the log", connection -> new LogChecks(server, connection).backlog((BinlogPosition) applied));
    }

    @Override
    public String fileOf(Position position) {
        LogFile file = ((BinlogPosition) position).file();
        return file == null ? "" : file.name();
    }

    @Override
    public boolean release() {
        return true;
    }
}
