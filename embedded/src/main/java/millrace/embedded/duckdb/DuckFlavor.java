package millrace.embedded.duckdb;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import millrace.api.connector.Problem;
import millrace.api.data.Table;
import millrace.api.data.TableName;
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
import millrace.sql.values.Holder;
import millrace.sql.values.Texts;
import org.jspecify.annotations.Nullable;

/** The user's tables in DuckDB. Those that Millrace creates have no index, since DuckDB holds all of one in memory. */
final class DuckFlavor implements Flavor {
    private static final String OURS = " WHERE database_name = current_database()";

    private static final String TABLES = "SELECT schema_name, table_name, sql, false FROM duckdb_tables()" + OURS
            + " UNION ALL SELECT schema_name, view_name, sql, true FROM duckdb_views()" + OURS
            + " AND NOT internal";

    private static final String COLUMNS =
            "SELECT schema_name, table_name, column_name, data_type, NOT is_nullable AND column_default IS NULL"
                    + " FROM duckdb_columns()" + OURS + " AND NOT internal ORDER BY column_index";

    /** An index's columns are not in the catalog. */
    private static final String CONSTRAINTS =
            "SELECT schema_name, table_name, constraint_type, constraint_column_names, referenced_table"
                    + " FROM duckdb_constraints()" + OURS
                    + " AND constraint_type IN ('PRIMARY KEY', 'UNIQUE', 'FOREIGN KEY')"
                    + " UNION ALL SELECT schema_name, table_name, 'INDEX', [], NULL FROM duckdb_indexes()" + OURS
                    + " AND is_unique";

    private final Naming naming;
    private final DuckMemory memory;

    /** The database is named after its file, and a schema of the same name has to be told from it. */
    DuckFlavor(String database, DuckMemory memory) {
        this.memory = memory;
        naming = new Naming(
                "\"",
                '"' + database.replace("\"", "\"\"") + "\".",
                "main",
                true,
                UnaryOperator.identity(),
                Naming::ignoringCase,
                Naming::ignoringCase,
                name -> "",
                "rowid");
    }

    @Override
    public Naming naming() {
        return naming;
    }

    @Override
    public List<HeldTable> read(Connection connection, Predicate<TableName> wanted) throws SQLException {
        Map<TableName, HeldTable> tables = new HashMap<>();
        Set<TableName> collated = new HashSet<>();
        Sql.each(connection, TABLES, row -> {
            TableName name = nameOf(row);
            if (wanted.test(name)) {
                List<Problem> objections = new ArrayList<>(
                        row.getBoolean(4)
                                ? List.of(new Problem(null, name + " is a view at the target", "rename or drop it"))
                                : List.of());
                tables.put(
                        name,
                        new HeldTable(
                                name,
                                HeldTable.incarnationOf(row.getString(3)),
                                new ArrayList<>(),
                                new ArrayList<>(),
                                new HashSet<>(),
                                EnumSet.of(Trait.REPLACEABLE),
                                objections));
                collated.addAll(row.getString(3).contains(" COLLATE ") ? List.of(name) : List.of());
            }
        });
        Sql.each(connection, COLUMNS, row -> {
            HeldTable table = tables.get(nameOf(row));
            if (table != null) {
                addColumn(table, row, collated.contains(table.name()));
            }
        });
        Sql.each(connection, CONSTRAINTS, row -> addConstraint(tables, row));
        memory.makeRoomFor(
                tables.values().stream()
                        .mapToInt(table -> table.columns().size())
                        .max()
                        .orElse(0),
                connection);
        return List.copyOf(tables.values());
    }

    private static void addColumn(HeldTable table, ResultSet row, boolean collated) throws SQLException {
        String name = row.getString(3);
        String type = row.getString(4);
        Holder holder = DuckTypes.find(type).map(DuckTypes.Entry::holder).orElse(value -> null);
        table.columns()
                .add(new HeldColumn(
                        name,
                        type,
                        false,
                        row.getBoolean(5),
                        collated && type.equals("VARCHAR") ? "declared" : "",
                        holder,
                        "CAST(? AS " + type + ")",
                        false,
                        Set.of()));
    }

    /** DuckDB always enforces a foreign key. */
    private static void addConstraint(Map<TableName, HeldTable> tables, ResultSet row) throws SQLException {
        HeldTable table = tables.get(nameOf(row));
        String kind = row.getString(3);
        if (kind.equals("FOREIGN KEY")) {
            TableName parent = new TableName(row.getString(1), row.getString(5));
            Stream.of(table, tables.get(parent)).filter(Objects::nonNull).forEach(linked -> {
                linked.traits().remove(Trait.REPLACEABLE);
                linked.traits().add(Trait.LINKED);
            });
            Optional.ofNullable(table).ifPresent(child -> child.parents().add(parent));
        } else if (table != null) {
            List<String> columns = Stream.of((Object[]) row.getArray(4).getArray())
                    .map(String::valueOf)
                    .toList();
            table.indexes().add(new HeldIndex("", columns, kind.equals("PRIMARY KEY"), true, !kind.equals("INDEX")));
        }
    }

    private static TableName nameOf(ResultSet row) throws SQLException {
        return new TableName(row.getString(1), row.getString(2));
    }

    @Override
    public List<String> declare(Table table) {
        return table.columns().stream()
                .map(column -> DuckTypes.declare(column.type().portable()))
                .toList();
    }

    @Override
    public void create(Connection connection, Blueprint blueprint, List<String> types) throws SQLException {
        Sql.execute(
                connection,
                "CREATE SCHEMA IF NOT EXISTS " + naming.catalog()
                        + naming.quote(naming.place(blueprint.mapping()).schema()));
        Sql.execute(connection, blueprint.createTable(types, false));
    }

    @Override
    public Optional<String> index(Blueprint blueprint, Definition.Index index, List<Written> columns) {
        return Optional.empty();
    }

    @Override
    public boolean createsKeys() {
        return false;
    }

    @Override
    public CopyReader reader(Connection connection, Copy copy) {
        return CopyReader.of(
                connection,
                copy.selectAll(column ->
                        DuckValues.expression(column.name(), column.column().declaration())),
                copy.columns().stream()
                        .map(column -> DuckValues.cell(column.column().declaration()))
                        .toList());
    }

    @Override
    public String exactly(String text) {
        return "encode(" + text + ")";
    }

    @Override
    public String oneRow(String table, String condition) {
        return "rowid = (SELECT rowid FROM " + table + " WHERE " + condition + " LIMIT 1)";
    }

    /** The driver takes few of Java's own classes exactly, and the statement casts a text. */
    @Override
    public void bind(PreparedStatement statement, @Nullable Object[] parameters) throws SQLException {
        Sql.bind(
                statement,
                Stream.of(parameters)
                        .map(value -> value == null
                                        || value instanceof byte[]
                                        || (value instanceof Number && !(value instanceof BigDecimal))
                                ? value
                                : Texts.print(value))
                        .toArray());
    }

    @Override
    public int[] run(PreparedStatement statement, List<@Nullable Object[]> runs) throws SQLException {
        return Flavor.oneAtATime(this, statement, runs);
    }

    @Override
    public Optional<Bulk> bulk(Connection connection) {
        return Optional.of(new DuckBulk(connection));
    }
}
