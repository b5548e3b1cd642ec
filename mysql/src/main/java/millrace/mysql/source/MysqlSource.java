package millrace.mysql.source;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import millrace.api.connector.Problem;
import millrace.api.data.Census;
import millrace.api.data.ColumnType;
import millrace.api.data.Position;
import millrace.api.data.Row;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.source.ChangeStream;
import millrace.api.source.Definition;
import millrace.api.source.Log;
import millrace.api.source.Remainder;
import millrace.api.source.Snapshot;
import millrace.api.source.StillLog;
import millrace.api.source.Survey;
import millrace.api.source.TableFilter;
import millrace.api.sync.Numbering;
import millrace.api.sync.Peer;
import millrace.mysql.binlog.DdlHistory;
import millrace.mysql.binlog.Unlogged;
import millrace.mysql.catalog.Catalog;
import millrace.mysql.catalog.EqualTexts;
import millrace.mysql.catalog.ForeignKey;
import millrace.mysql.catalog.Index;
import millrace.mysql.catalog.Relation;
import millrace.mysql.session.Server;
import millrace.mysql.snapshot.MysqlSnapshot;
import millrace.mysql.snapshot.RowQuery;
import millrace.mysql.values.CodePages;
import millrace.mysql.values.MysqlType;
import millrace.sql.KeyCensus;
import millrace.sql.SourceLink;
import millrace.sql.Sql;
import org.jspecify.annotations.Nullable;

/** A MySQL or MariaDB database to copy from. Nothing is ever written to it. */
public final class MysqlSource implements Peer, Unlogged {
    private final Server server;
    private final SourceLink catalog;
    private final SourceLink rows;
    private final CodePages characters = new CodePages();
    private final Privileges privileges = new Privileges();

    /** Weak, since the catalog is surveyed again and again, and only some surveys' tables are kept. */
    private final Map<Table, Relation> relations = Collections.synchronizedMap(new WeakHashMap<>());

    private final DdlHistory history;
    private final boolean captures;
    private volatile @Nullable ChangeStream stream;

    /** Of the last survey. */
    private volatile Set<TableName> busy = Set.of();

    /** Unless it {@code captures}, the server needs no binary log. */
    public MysqlSource(Server server, boolean captures) {
        this.captures = captures;
        this.server = server;
        this.history = new DdlHistory(server);
        this.catalog = new SourceLink(this::connect, server::translate).connected();
        this.rows = new SourceLink(() -> RowQuery.connect(server), server::translate);
    }

    private Connection connect() throws SQLException {
        Connection connection = server.connect();
        // Whatever waits for a lock here makes the application's own requests queue behind it.
        Sql.execute(connection, "SET lock_wait_timeout = 1");
        return connection;
    }

    @Override
    public String identity() {
        return catalog.get("identify the database", Server::identity);
    }

    @Override
    public Survey survey(TableFilter wanted, @Nullable String id) {
        return catalog.get("read the catalog", connection -> {
            Surveyor surveyor = new Surveyor(server, connection, characters, wanted, captures);
            busy = surveyor.busy();
            return surveyor.survey(relations, privileges);
        });
    }

    @Override
    public boolean hasDrifted(Table table, String formerShape) {
        return !table.shape().equals(formerShape);
    }

    @Override
    public Remainder remainder(List<Table> tables) {
        return catalog.get("read the catalog", connection -> Remainders.read(connection, tables));
    }

    @Override
    public Map<TableName, Set<TableName>> parents(List<Table> tables) {
        return catalog.get("read the foreign keys", connection -> ForeignKey.read(new Catalog(connection))).stream()
                .collect(Collectors.groupingBy(
                        key -> new TableName(tables.get(0).name().schema(), key.table()),
                        Collectors.mapping(ForeignKey::parent, Collectors.toSet())));
    }

    @Override
    public List<String> writers(List<Table> tables) {
        return catalog.get("look for writers", Remainders::writers);
    }

    @Override
    public Problem lackOfBeforeImages(Table table, String need) {
        return new Problem(
                table.name(),
                need + " needs the whole old row of each change, and the log has only its key",
                "SET GLOBAL binlog_row_image = FULL, and keep that in the server's settings");
    }

    @Override
    public Optional<Census> census(Table table, List<Integer> key) {
        return catalog.get(
                "count " + table,
                connection -> KeyCensus.attempt(
                        connection,
                        Server.quote(table.name().name()),
                        table.namesOf(key).stream().map(Server::quote).toList()));
    }

    @Override
    public Map<Table, Definition> define(List<Table> tables) {
        Map<Table, Definition> definitions = new HashMap<>();
        for (Table table : tables) {
            Relation relation = relation(table);
            List<Definition.Index> indexes = new ArrayList<>();
            for (Index index : relation.indexes()) {
                List<Integer> columns = index.columns().stream()
                        .map(relation.columnNames()::indexOf)
                        .toList();
                if (index.ordered() && !columns.contains(-1) && !columns.equals(table.keyInOrder())) {
                    indexes.add(new Definition.Index(index.name(), columns, index.unique()));
                }
            }
            definitions.put(table, new Definition(indexes, null));
        }
        return definitions;
    }

    @Override
    public Snapshot snapshot(List<Table> tables, int readers) {
        if (!captures) {
            return new MysqlSnapshot(server, catalog);
        }
        catalog.get("check the privileges", connection -> {
            for (Table table : tables) {
                Privileges.requireWhole(connection, table.name());
            }
            return true;
        });
        return new MysqlSnapshot(
                server, catalog, tables, table -> relation(table).isInnoDb(), readers);
    }

    @Override
    public @Nullable Row fetch(Table table, Row identity) {
        if (!relations.containsKey(table)) {
            // It is gone from the source.
            return null;
        }
        return rows.get("fetch a row of " + table, connection -> new RowQuery(table).fetch(connection, identity))
                .orElse(null);
    }

    @Override
    public List<String> equalityKeys(Table table, String column, List<String> texts) {
        return table.columns().stream()
                .filter(each ->
                        each.name().equals(column) && !each.type().collation().isEmpty())
                .map(each -> ((MysqlType) each.type()).column())
                .findAny()
                .map(loose -> rows.get(
                        "compare texts of " + table, connection -> EqualTexts.weights(connection, loose, texts)))
                .orElse(texts);
    }

    @Override
    public Row defaultOf(Table table, int column) {
        return rows.get(
                "read the defaults of " + table, connection -> new RowQuery(table).defaultOf(connection, column));
    }

    @Override
    public Position flushedEnd() {
        return log("").end();
    }

    @Override
    public Optional<UnaryOperator<String>> folding(ColumnType type) {
        return Optional.of(new Weights(rows, type.collation()));
    }

    /** A server spaces the numbers of all its tables alike, and only their remainder matters. */
    @Override
    public List<Numbering> numberings(List<Table> tables) {
        List<Numbering> found = new ArrayList<>();
        for (Table table : tables) {
            for (int index = 0; index < table.columns().size(); index++) {
                if (((MysqlType) table.columns().get(index).type())
                        .column()
                        .extra()
                        .contains("auto_increment")) {
                    found.add(numbering(table, index));
                }
            }
        }
        return found;
    }

    private Numbering numbering(Table table, int column) {
        Numbering.Respacing respacing =
                (next, step) -> "SET GLOBAL auto_increment_increment = " + step + ", GLOBAL auto_increment_offset = "
                        + (Math.floorMod(next - 1, step) + 1) + ", and keep that in the server's settings";
        return catalog.get(
                "read the server's settings",
                connection -> Sql.one(
                        connection,
                        "SELECT @@global.auto_increment_offset, @@global.auto_increment_increment",
                        row -> new Numbering(table, column, row.getLong(1), row.getLong(2), respacing)));
    }

    @Override
    public boolean hasLog() {
        return captures;
    }

    @Override
    public Log log(String id) {
        Log log = new MysqlLog(server, catalog, this, characters, history, () -> busy, opened -> stream = opened);
        return captures ? log : StillLog.inPlaceOf(log);
    }

    @Override
    public void close() {
        server.close();
        Optional.ofNullable(stream).ifPresent(ChangeStream::close);
    }

    private Relation relation(Table table) {
        return requireNonNull(relations.get(table), "the table is from another source");
    }
}
