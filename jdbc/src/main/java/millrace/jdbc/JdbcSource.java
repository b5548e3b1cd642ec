package millrace.jdbc;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Census;
import millrace.api.data.Column;
import millrace.api.data.Row;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.source.Definition;
import millrace.api.source.Log;
import millrace.api.source.Remainder;
import millrace.api.source.Snapshot;
import millrace.api.source.Source;
import millrace.api.source.StillLog;
import millrace.api.source.Survey;
import millrace.api.source.TableFilter;
import millrace.sql.KeyCensus;
import millrace.sql.SourceLink;
import millrace.sql.match.Naming;
import org.jspecify.annotations.Nullable;

/** A database to load from, of which only its driver's metadata is known. It has no log. */
final class JdbcSource implements Source {
    private final Database database;
    private final SourceLink catalog;
    private final Naming naming;

    JdbcSource(Database database) {
        this.database = database;
        this.catalog = new SourceLink(database::connect, database::translate).connected();
        this.naming = catalog.get(
                "read the catalog", connection -> Metadata.of(connection).naming());
    }

    @Override
    public String identity() {
        return database.identity();
    }

    @Override
    public Survey survey(TableFilter wanted, @Nullable String id) {
        return catalog.get("read the catalog", connection -> {
            Metadata metadata = Metadata.of(connection);
            List<Table> tables = new ArrayList<>();
            for (TableName name : metadata.tables()) {
                boolean inDefaultSchema = name.schema().equals(naming.defaultSchema());
                if (!Naming.isOwn(name) && wanted.wants(name, inDefaultSchema)) {
                    tables.add(table(metadata, name, inDefaultSchema));
                }
            }
            return new Survey(naming.defaultSchema(), tables, List.of(), List.of());
        });
    }

    private static Table table(Metadata metadata, TableName name, boolean inDefaultSchema) throws SQLException {
        List<Column> columns = metadata.columns(name).stream()
                .map(column -> new Column(column.name(), column.type(), column.nullable(), column.generated()))
                .toList();
        List<String> key = metadata.primaryKey(name);
        return new Table(
                name, inDefaultSchema, columns, indexes(columns, key), true, Shapes.shapeOf(columns, key), List.of());
    }

    private static List<Integer> indexes(List<Column> columns, List<String> names) {
        return names.stream()
                .map(columns.stream().map(Column::name).toList()::indexOf)
                .toList();
    }

    @Override
    public boolean hasDrifted(Table table, String formerShape) {
        return !table.shape().equals(formerShape);
    }

    @Override
    public Remainder remainder(List<Table> tables) {
        return new Remainder(
                List.of(),
                List.of(),
                List.of("all but the tables' rows, keys and indexes, since this is a jdbc: source"),
                null);
    }

    @Override
    public Map<TableName, Set<TableName>> parents(List<Table> tables) {
        return catalog.get("read the foreign keys", connection -> {
            Map<TableName, Set<TableName>> parents = new HashMap<>();
            Metadata metadata = Metadata.of(connection);
            for (Table table : tables) {
                parents.put(
                        table.name(),
                        metadata.parentsAmong(
                                table.name(), tables.stream().map(Table::name).toList()));
            }
            return parents;
        });
    }

    @Override
    public List<String> writers(List<Table> tables) {
        return List.of();
    }

    @Override
    public Problem lackOfBeforeImages(Table table, String need) {
        return new Problem(table.name(), need + " needs a log, and the source has none", "do without that");
    }

    @Override
    public Optional<Census> census(Table table, List<Integer> key) {
        return catalog.get(
                "count " + table,
                connection -> KeyCensus.attempt(
                        connection,
                        naming.quote(table.name()),
                        table.namesOf(key).stream().map(naming::quote).toList()));
    }

    @Override
    public Map<Table, Definition> define(List<Table> tables) {
        return catalog.get("read the tables' indexes", connection -> {
            Map<Table, Definition> definitions = new HashMap<>();
            for (Table table : tables) {
                List<Definition.Index> indexes = Metadata.of(connection).indexes(table.name()).stream()
                        .filter(index -> !index.partial())
                        .map(index -> new Definition.Index(
                                index.name(), indexes(table.columns(), index.columns()), index.unique()))
                        .filter(index -> !index.columns().contains(-1)
                                && !index.columns().equals(table.keyInOrder()))
                        .toList();
                definitions.put(table, new Definition(indexes, null));
            }
            return definitions;
        });
    }

    @Override
    public Snapshot snapshot(List<Table> tables, int readers) {
        try {
            return new JdbcSnapshot(database, naming);
        } catch (SQLException e) {
            throw database.translate(e, "take a snapshot");
        }
    }

    @Override
    public boolean canFetch() {
        return false;
    }

    /** Only a change from a log can lack a value, and a driver may not find a row by the key that it gave. */
    @Override
    public @Nullable Row fetch(Table table, Row identity) {
        throw ReplicationException.stop(new Problem(table.name(), "the source gives no single rows", Problem.RELOAD));
    }

    @Override
    public boolean hasLog() {
        return false;
    }

    @Override
    public Log log(String id) {
        return new StillLog(Shapes::evolve, () -> {});
    }

    @Override
    public void close() {
        database.close();
    }
}
