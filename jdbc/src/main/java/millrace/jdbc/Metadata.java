package millrace.jdbc;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import millrace.api.data.TableName;
import millrace.sql.Sql;
import millrace.sql.match.Naming;
import org.jspecify.annotations.Nullable;

/** What a driver says of its database's tables. Subclasses stand in where a driver is known to be wrong. */
class Metadata {
    final Connection connection;
    private final DatabaseMetaData facts;

    /** A column. */
    record Attribute(String name, JdbcType type, boolean nullable, boolean hasDefault, boolean generated) {}

    /** An index, other than on an expression. */
    record Index(String name, List<String> columns, boolean unique, boolean partial) {}

    Metadata(Connection connection) throws SQLException {
        this.connection = connection;
        this.facts = connection.getMetaData();
    }

    static Metadata of(Connection connection) throws SQLException {
        return switch (connection.getMetaData().getDatabaseProductName()) {
            case "SQLite" -> new SqliteMetadata(connection);
            case DuckCells.PRODUCT -> new DuckMetadata(connection);
            default -> new Metadata(connection);
        };
    }

    /** A database with no schemas has the empty one. Names that are written in lower case become as unquoted SQL makes them. */
    Naming naming() throws SQLException {
        int longest = Math.min(limit(facts.getMaxTableNameLength()), limit(facts.getMaxColumnNameLength()));
        String schema = requireNonNullElse(connection.getSchema(), "");
        return new Naming(
                facts.getIdentifierQuoteString().isBlank() ? "\"" : facts.getIdentifierQuoteString(),
                "",
                schema,
                !schema.isEmpty() && facts.supportsSchemasInTableDefinitions(),
                facts.storesUpperCaseIdentifiers()
                        ? name -> name.matches("[a-z][a-z0-9_]*") ? name.toUpperCase(Locale.ROOT) : name
                        : UnaryOperator.identity(),
                Naming::ignoringCase,
                Naming::ignoringCase,
                name -> name.length() > longest
                        ? "is longer than the " + longest + " characters that the target takes"
                        : "",
                "");
    }

    /** In order of name. */
    List<TableName> tables() throws SQLException {
        List<TableName> names = new ArrayList<>();
        each(facts.getTables(connection.getCatalog(), null, "%", null), row -> {
            TableName name = nameOf(row, "TABLE");
            if (Set.of("TABLE", "BASE TABLE").contains(String.valueOf(row.getString("TABLE_TYPE")))
                    && !name.schema().equalsIgnoreCase("information_schema")) {
                names.add(name);
            }
        });
        names.sort(null);
        return names;
    }

    boolean hasSchema(String schema) throws SQLException {
        Set<String> schemas = new HashSet<>();
        each(facts.getSchemas(), row -> schemas.add(row.getString("TABLE_SCHEM")));
        return schemas.contains(schema);
    }

    List<Attribute> columns(TableName table) throws SQLException {
        List<Attribute> columns = new ArrayList<>();
        // The name is taken for a pattern, so other tables may fit it too.
        each(facts.getColumns(connection.getCatalog(), pattern(schemaOf(table)), pattern(table.name()), "%"), row -> {
            if (nameOf(row, "TABLE").equals(table)) {
                String name = row.getString("COLUMN_NAME");
                JdbcType type = new JdbcType(
                        row.getInt("DATA_TYPE"),
                        row.getString("TYPE_NAME"),
                        row.getLong("COLUMN_SIZE"),
                        row.getInt("DECIMAL_DIGITS"));
                boolean nullable = row.getInt("NULLABLE") != DatabaseMetaData.columnNoNulls;
                boolean hasDefault =
                        row.getString("COLUMN_DEF") != null || "YES".equals(row.getString("IS_AUTOINCREMENT"));
                columns.add(new Attribute(
                        name, type, nullable, hasDefault, "YES".equals(row.getString("IS_GENERATEDCOLUMN"))));
            }
        });
        return columns;
    }

    List<String> primaryKey(TableName table) throws SQLException {
        Map<Integer, String> columns = new TreeMap<>();
        each(
                facts.getPrimaryKeys(connection.getCatalog(), schemaOf(table), table.name()),
                row -> columns.put(row.getInt("KEY_SEQ"), row.getString("COLUMN_NAME")));
        return List.copyOf(columns.values());
    }

    List<Index> indexes(TableName table) throws SQLException {
        Map<String, Index> indexes = new LinkedHashMap<>();
        each(facts.getIndexInfo(connection.getCatalog(), schemaOf(table), table.name(), false, true), row -> {
            boolean unique = !row.getBoolean("NON_UNIQUE");
            String name = row.getString("INDEX_NAME");
            if (name != null) {
                String column = requireNonNullElse(row.getString("COLUMN_NAME"), "");
                indexes.putIfAbsent(
                        name, new Index(name, new ArrayList<>(), unique, row.getString("FILTER_CONDITION") != null));
                requireNonNull(indexes.get(name)).columns().add(column);
            }
        });
        return List.copyOf(indexes.values());
    }

    /** The tables that its foreign keys point to, each with whether a delete from that one cascades. */
    Map<TableName, Boolean> parents(TableName table) throws SQLException {
        Map<TableName, Boolean> parents = new HashMap<>();
        each(
                facts.getImportedKeys(connection.getCatalog(), schemaOf(table), table.name()),
                row -> parents.merge(
                        nameOf(row, "PKTABLE"),
                        row.getInt("DELETE_RULE") == DatabaseMetaData.importedKeyCascade,
                        Boolean::logicalOr));
        return parents;
    }

    /** Those of {@code tables} that its foreign keys point to. SQLite gives a name as the key spells it, and some drivers know of no keys. */
    Set<TableName> parentsAmong(TableName table, List<TableName> tables) throws SQLException {
        Set<TableName> found = new HashSet<>();
        try {
            for (TableName parent : parents(table).keySet()) {
                boolean exact = tables.contains(parent);
                tables.stream()
                        .filter(each ->
                                exact ? each.equals(parent) : each.toString().equalsIgnoreCase(parent.toString()))
                        .forEach(found::add);
            }
        } catch (SQLFeatureNotSupportedException e) {
            return Set.of();
        }
        return found;
    }

    boolean isReferenced(TableName table) throws SQLException {
        try (ResultSet children = facts.getExportedKeys(connection.getCatalog(), schemaOf(table), table.name())) {
            return children.next();
        }
    }

    /** The types that the database has, each with its largest size and scale, the closest to its JDBC type first. */
    List<JdbcTypes.Offered> types() throws SQLException {
        List<JdbcTypes.Offered> types = new ArrayList<>();
        each(
                facts.getTypeInfo(),
                row -> types.add(new JdbcTypes.Offered(
                        new JdbcType(
                                row.getInt("DATA_TYPE"),
                                row.getString("TYPE_NAME"),
                                row.getLong("PRECISION"),
                                row.getInt("MAXIMUM_SCALE")),
                        row.getString("CREATE_PARAMS") != null)));
        return types;
    }

    private @Nullable String pattern(@Nullable String name) throws SQLException {
        String escape = requireNonNullElse(facts.getSearchStringEscape(), "");
        return name == null || escape.isEmpty() ? name : name.replace(escape, "_");
    }

    private static @Nullable String schemaOf(TableName table) {
        return table.schema().isEmpty() ? null : table.schema();
    }

    private static TableName nameOf(ResultSet row, String prefix) throws SQLException {
        return new TableName(requireNonNullElse(row.getString(prefix + "_SCHEM"), ""), row.getString(prefix + "_NAME"));
    }

    private static int limit(int given) {
        return given == 0 ? Integer.MAX_VALUE : given;
    }

    private static void each(ResultSet rows, Sql.RowAction action) throws SQLException {
        try (rows) {
            while (rows.next()) {
                action.take(rows);
            }
        }
    }
}
