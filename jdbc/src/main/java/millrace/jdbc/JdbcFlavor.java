package millrace.jdbc;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import millrace.api.data.ColumnType;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.data.ValueType;
import millrace.api.source.Definition;
import millrace.api.target.Destination.Trait;
import millrace.sql.CopyReader;
import millrace.sql.Sql;
import millrace.sql.match.Blueprint;
import millrace.sql.match.Copy;
import millrace.sql.match.HeldColumn;
import millrace.sql.match.HeldIndex;
import millrace.sql.match.HeldTable;
import millrace.sql.match.Naming;
import millrace.sql.match.Written;
import millrace.sql.plain.Bulk;
import millrace.sql.plain.Flavor;
import org.jspecify.annotations.Nullable;

/** The user's tables in a database of which only its driver's metadata is known. An engine's own flavor may extend it. */
public class JdbcFlavor implements Flavor {
    private final Naming naming;
    private final JdbcTypes types;
    private final CellReader values;
    private final Map<TableName, Map<String, JdbcType>> typesByTable = new ConcurrentHashMap<>();

    protected JdbcFlavor(Connection connection) throws SQLException {
        Metadata metadata = Metadata.of(connection);
        this.naming = metadata.naming();
        this.values = CellReader.of(connection);
        this.types = new JdbcTypes(metadata.types(), JdbcTimes.of(connection));
    }

    JdbcTypes types() {
        return types;
    }

    @Override
    public Naming naming() {
        return naming;
    }

    @Override
    public List<HeldTable> read(Connection connection, Predicate<TableName> wanted) throws SQLException {
        Metadata metadata = Metadata.of(connection);
        List<HeldTable> tables = new ArrayList<>();
        for (TableName name : metadata.tables()) {
            if (wanted.test(name)) {
                tables.add(table(metadata, name));
            }
        }
        return tables;
    }

    /** Its foreign keys are enforced. It may have triggers, so no row of it is replaced in place of an update. */
    private HeldTable table(Metadata metadata, TableName name) throws SQLException {
        List<Metadata.Attribute> attributes = metadata.columns(name);
        typesByTable.put(
                name,
                attributes.stream().collect(Collectors.toMap(Metadata.Attribute::name, Metadata.Attribute::type)));
        List<HeldColumn> columns = attributes.stream()
                .map(column -> new HeldColumn(
                        column.name(),
                        column.type().declaration(),
                        column.generated(),
                        !column.nullable() && !column.hasDefault(),
                        column.type().collation().isEmpty() ? "" : "any",
                        types.holder(column.type())))
                .toList();
        List<HeldIndex> indexes = new ArrayList<>();
        List<String> key = metadata.primaryKey(name);
        if (!key.isEmpty()) {
            indexes.add(new HeldIndex("", key, true, true, true));
        }
        metadata.indexes(name)
                .forEach(index -> indexes.add(new HeldIndex(
                        index.columns().equals(key) ? "" : index.name(),
                        index.columns(),
                        false,
                        index.unique(),
                        !index.partial() && !index.columns().contains(""))));
        Map<TableName, Boolean> parents = metadata.parents(name);
        Set<Trait> traits = EnumSet.noneOf(Trait.class);
        if (!parents.isEmpty() || metadata.isReferenced(name)) {
            traits.add(Trait.LINKED);
        }
        if (parents.containsValue(true)) {
            traits.add(Trait.DELETED_BY_CASCADE);
        }
        return new HeldTable(
                name,
                HeldTable.incarnationOf(columns.stream()
                        .map(column -> column.name() + " " + column.declaration())
                        .toList()),
                columns,
                indexes,
                parents.keySet(),
                traits,
                List.of());
    }

    @Override
    public List<String> declare(Table table) {
        return IntStream.range(0, table.columns().size())
                .mapToObj(index -> types.declare(
                        table.columns().get(index).type().portable(),
                        table.key().isEmpty() || table.key().contains(index)))
                .toList();
    }

    @Override
    public String collationFor(ColumnType type) {
        return type.portable().kind() == ValueType.Kind.TEXT ? "any" : "";
    }

    @Override
    public void create(Connection connection, Blueprint blueprint, List<String> declared) throws SQLException {
        String schema = naming.place(blueprint.mapping()).schema();
        if (naming.hasSchemas() && !Metadata.of(connection).hasSchema(schema)) {
            Sql.execute(connection, "CREATE SCHEMA " + naming.quote(schema));
        }
        Sql.execute(connection, blueprint.createTable(declared, true));
    }

    /** Databases differ in whether a unique index takes two NULLs, and in which texts it takes for equal. */
    @Override
    public Optional<String> index(Blueprint blueprint, Definition.Index index, List<Written> columns) {
        return Optional.of(blueprint.createIndex(index, false, blueprint.columns(index.columns())));
    }

    @Override
    public CopyReader reader(Connection connection, Copy copy) {
        Map<String, JdbcType> ofTable =
                requireNonNull(typesByTable.get(copy.held().name()));
        List<CopyReader.Cell> cells = new ArrayList<>();
        for (Written written : copy.columns()) {
            JdbcType type = requireNonNull(ofTable.get(written.column().name()));
            cells.add((row, column) -> values.value(type, written.column().name(), row, column));
        }
        return CopyReader.of(
                connection,
                copy.selectAll(written -> values.expression(
                        requireNonNull(ofTable.get(written.column().name())), written.name())),
                cells);
    }

    @Override
    public String renameTable(String table, String name) {
        return types.times() == JdbcTimes.BY_CALENDAR
                ? "RENAME TABLE " + table + " TO " + name
                : Flavor.super.renameTable(table, name);
    }

    @Override
    public @Nullable String exactly(String text) {
        return null;
    }

    @Override
    public @Nullable String oneRow(String table, String condition) {
        return null;
    }

    @Override
    public void bind(PreparedStatement statement, @Nullable Object[] parameters) throws SQLException {
        for (int index = 0; index < parameters.length; index++) {
            Object value = parameters[index];
            if (value == null) {
                statement.setNull(index + 1, statement.getParameterMetaData().getParameterType(index + 1));
            } else {
                types.times().bind(statement, index + 1, value);
            }
        }
    }

    /** A driver need not count the rows of each run in a batch. */
    @Override
    public int[] run(PreparedStatement statement, List<@Nullable Object[]> runs) throws SQLException {
        return Flavor.oneAtATime(this, statement, runs);
    }

    @Override
    public int[] insert(PreparedStatement statement, List<@Nullable Object[]> runs) throws SQLException {
        return Flavor.inOneBatch(this, statement, runs);
    }

    @Override
    public Optional<Bulk> bulk(Connection connection) {
        return Optional.empty();
    }
}
