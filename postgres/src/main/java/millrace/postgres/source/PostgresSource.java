package millrace.postgres.source;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import millrace.api.connector.Needs;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Census;
import millrace.api.data.ColumnType;
import millrace.api.data.Position;
import millrace.api.data.Row;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.source.Definition;
import millrace.api.source.Log;
import millrace.api.source.Remainder;
import millrace.api.source.Snapshot;
import millrace.api.source.StillLog;
import millrace.api.source.Survey;
import millrace.api.source.TableFilter;
import millrace.api.sync.Lookout;
import millrace.api.sync.Numbering;
import millrace.api.sync.Peer;
import millrace.postgres.capture.PostgresLog;
import millrace.postgres.capture.SlotKeeper;
import millrace.postgres.capture.SpareSnapshot;
import millrace.postgres.catalog.Catalog;
import millrace.postgres.catalog.EqualTexts;
import millrace.postgres.catalog.Layout;
import millrace.postgres.catalog.Relation;
import millrace.postgres.define.Definitions;
import millrace.postgres.define.PlainIndexes;
import millrace.postgres.define.Remainders;
import millrace.postgres.schema.Shape;
import millrace.postgres.session.BoundedCensus;
import millrace.postgres.session.Quote;
import millrace.postgres.session.Server;
import millrace.postgres.session.SharedConnection;
import millrace.postgres.snapshot.Snapshots;
import millrace.postgres.values.PostgresType;
import millrace.sql.Sql;
import org.jspecify.annotations.Nullable;

/** A PostgreSQL database to copy from. */
public final class PostgresSource implements Peer {
    private static final String WRITERS = """
        SELECT DISTINCT coalesce('session ' || pid, 'a prepared transaction') FROM pg_locks
        WHERE mode = 'RowExclusiveLock' AND relation = ANY (?::int8[]::oid[])
          AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
        """;

    private static final String FOREIGN_KEYS = """
        SELECT DISTINCT coalesce(pg_partition_root(conrelid)::oid, conrelid), coalesce(pg_partition_root(confrelid)::oid, confrelid)
        FROM pg_constraint WHERE contype = 'f'
        """;

    private final Server server;
    private final SharedConnection catalog;

    /** Weak, since the catalog is surveyed again and again, and only some surveys' tables are kept. */
    private final Map<Table, Layout> layouts = Collections.synchronizedMap(new WeakHashMap<>());

    private final SpareSnapshot spare = new SpareSnapshot();
    private final SlotKeeper keeper;
    private final Snapshots snapshots;
    private final Needs needs;

    /** For another engine, every cell is in its text form. */
    public PostgresSource(Server server, Needs needs) {
        this.needs = needs;
        this.server = server;
        this.catalog = new SharedConnection(server);
        this.keeper = new SlotKeeper(server, catalog);
        this.snapshots = new Snapshots(server, catalog, this::layout, spare);
    }

    @Override
    public String identity() {
        return catalog.get("identify the database", Server::identity);
    }

    @Override
    public Survey survey(TableFilter wanted, @Nullable String id) {
        String publication = id == null ? "" : PostgresLog.nameFor(id);
        return catalog.inOneSnapshot(
                "read the catalog",
                connection -> new Surveyor(server, catalog, connection, publication, wanted, needs).survey(layouts));
    }

    @Override
    public boolean hasDrifted(Table table, String formerShape) {
        return Shape.hasDrifted(table.shape(), formerShape);
    }

    @Override
    public Remainder remainder(List<Table> tables) {
        return catalog.get(
                "read the catalog", connection -> new Remainders(connection, byOid(tables)).read(needs.sameEngine()));
    }

    @Override
    public Map<TableName, Set<TableName>> parents(List<Table> tables) {
        Map<Long, Table> byOid = byOid(tables);
        Map<TableName, Set<TableName>> parents = new HashMap<>();
        for (long[] key : catalog.get(
                "read the foreign keys",
                connection -> Sql.list(connection, FOREIGN_KEYS, row -> new long[] {row.getLong(1), row.getLong(2)}))) {
            Table child = byOid.get(key[0]);
            Table parent = byOid.get(key[1]);
            if (child != null && parent != null) {
                parents.computeIfAbsent(child.name(), unused -> new HashSet<>()).add(parent.name());
            }
        }
        return parents;
    }

    @Override
    public List<String> writers(List<Table> tables) {
        long[] leaves = tables.stream()
                .flatMap(table -> layout(table).leaves().stream())
                .mapToLong(Relation::oid)
                .toArray();
        return catalog.get(
                "look for writers", connection -> Sql.list(connection, WRITERS, row -> row.getString(1), leaves));
    }

    private Map<Long, Table> byOid(List<Table> tables) {
        return tables.stream()
                .collect(Collectors.toMap(table -> layout(table).root().oid(), Function.identity()));
    }

    @Override
    public Problem lackOfBeforeImages(Table table, String need) {
        String cause = need + " needs the whole old row of each change, and the log has only its key";
        if (server.logsStoredColumns()
                && table.columns().stream().anyMatch(column -> !((PostgresType) column.type()).logged())) {
            return new Problem(
                    table.name(),
                    cause,
                    "do without that. The table has a virtual column, so REPLICA IDENTITY FULL would make its updates fail");
        }
        String statements = layout(table).leaves().stream()
                .map(leaf -> "ALTER TABLE " + Quote.name(leaf.name()) + " REPLICA IDENTITY FULL")
                .collect(joining("; "));
        return new Problem(
                table.name(),
                cause,
                statements + "; which `millrace check --fix` runs for you",
                () -> catalog.execute("alter " + table, statements));
    }

    @Override
    public Optional<Census> census(Table table, List<Integer> key) {
        return catalog.inOneSnapshot(
                "count " + table,
                connection ->
                        BoundedCensus.take(connection, layout(table).root().rows(), table.namesOf(key)));
    }

    @Override
    public Map<Table, Definition> define(List<Table> tables) {
        if (tables.isEmpty()) {
            return Map.of();
        }
        Map<Long, Table> byOid = byOid(tables);
        Map<Table, Definition> definitions = new HashMap<>();
        catalog.inOneSnapshot("read the tables' definitions", connection -> {
            Map<Long, List<Definition.Index>> indexes = PlainIndexes.of(connection, byOid);
            new Definitions(connection, byOid.keySet())
                    .read()
                    .forEach((oid, own) -> definitions.put(
                            requireNonNull(byOid.get(oid)), new Definition(requireNonNull(indexes.get(oid)), own)));
            return true;
        });
        // The server spells DDL with the names of the moment, whatever the snapshot says, so this look comes after it.
        confirmAsSurveyed(byOid);
        return definitions;
    }

    private void confirmAsSurveyed(Map<Long, Table> byOid) {
        Catalog now = catalog.inOneSnapshot(
                "read the catalog",
                connection -> new Catalog(connection, "", relation -> byOid.containsKey(relation.oid())));
        Map<Long, Relation> roots = now.chosen().stream().collect(Collectors.toMap(Relation::oid, Function.identity()));
        byOid.forEach((oid, table) -> {
            Relation root = roots.get(oid);
            if (root == null || !layout(table).describes(root, now)) {
                throw ReplicationException.changed(table.name());
            }
        });
    }

    @Override
    public Snapshot snapshot(List<Table> tables, int readers) {
        return needs.log() ? snapshots.take(tables) : snapshots.takeWithoutLog(tables);
    }

    @Override
    public @Nullable Row fetch(Table table, Row identity) {
        return snapshots.fetch(table, identity);
    }

    @Override
    public List<String> equalityKeys(Table table, String column, List<String> texts) {
        return table.columns().stream()
                        .anyMatch(each -> each.name().equals(column)
                                && !each.type().collation().isEmpty())
                ? catalog.get(
                        "compare texts of " + table,
                        connection -> EqualTexts.ranks(connection, layout(table), column, texts))
                : texts;
    }

    @Override
    public Position flushedEnd() {
        return log("").position(catalog.get(
                "find the end of the log",
                connection -> Sql.one(connection, Commits.FLUSHED_END, row -> row.getString(1))));
    }

    @Override
    public Lookout lookout(Table marks, String id) {
        return new Commits(catalog, log(""), marks, id);
    }

    @Override
    public Map<TableName, Set<String>> meanings(List<TableName> tables) {
        return catalog.get("read the catalog", connection -> Meanings.read(connection, tables));
    }

    @Override
    public boolean numbersColumns() {
        return true;
    }

    @Override
    public Optional<UnaryOperator<String>> folding(ColumnType type) {
        return Optional.empty();
    }

    @Override
    public List<Numbering> numberings(List<Table> tables) {
        return tables.stream()
                .flatMap(table -> catalog
                        .get(
                                "read the sequences of " + table,
                                connection -> Sequences.of(
                                        connection, table, layout(table).root().oid()))
                        .stream())
                .toList();
    }

    @Override
    public boolean hasLog() {
        return needs.log();
    }

    @Override
    public Log log(String id) {
        Log log = new PostgresLog(server, catalog, id, layouts, spare, keeper, needs.sameEngine() ? null : this::fetch);
        return needs.log() ? log : StillLog.inPlaceOf(log);
    }

    @Override
    public void close() {
        keeper.close();
        server.close();
    }

    private Layout layout(Table table) {
        return requireNonNull(layouts.get(table), "the table is from another source");
    }
}
