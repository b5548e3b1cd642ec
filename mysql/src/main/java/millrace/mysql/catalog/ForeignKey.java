package millrace.mysql.catalog;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Reference;
import millrace.api.data.TableName;
import millrace.mysql.session.Server;
import millrace.mysql.session.Sight;

/** A foreign key, with its columns by name, pair by pair. */
public record ForeignKey(
        String table, String name, List<String> columns, TableName parent, List<String> parentColumns) {
    private static final String COLUMNS = """
            SELECT table_name, constraint_name, column_name, referenced_table_schema, referenced_table_name, referenced_column_name
            FROM information_schema.key_column_usage WHERE table_schema = database() AND referenced_table_name IS NOT NULL %s
            ORDER BY ordinal_position
            """;

    /** All of the database's, in order of name. */
    public static List<ForeignKey> read(Catalog catalog) throws SQLException {
        Map<TableName, ForeignKey> keys = new TreeMap<>();
        catalog.each(COLUMNS, row -> {
            TableName id = new TableName(row.getString(1), row.getString(2));
            keys.putIfAbsent(
                    id,
                    new ForeignKey(
                            id.schema(),
                            id.name(),
                            new ArrayList<>(),
                            new TableName(row.getString(4), row.getString(5)),
                            new ArrayList<>()));
            ForeignKey key = requireNonNull(keys.get(id));
            key.columns().add(row.getString(3));
            key.parentColumns().add(row.getString(6));
        });
        return List.copyOf(keys.values());
    }

    /** The information schema hides a key's actions from a role that may only read, so they come from its table's DDL. */
    public static String ddlOf(Connection connection, String table) throws SQLException {
        return Sight.ddlOf(connection, Server.quote(table));
    }

    /** Its ON DELETE and ON UPDATE clauses, in standard SQL. */
    public String actions(Connection connection) throws SQLException {
        String ddl = ddlOf(connection, table);
        return Stream.of("DELETE", "UPDATE")
                .map(event -> "ON " + event + " "
                        + action(ddl, event).name().replace('_', ' ').replace("NONE", "NO ACTION"))
                .collect(Collectors.joining(" "));
    }

    /** The event is {@code DELETE} or {@code UPDATE}. */
    public Reference.Action action(String ddl, String event) {
        Matcher clause = Pattern.compile("\n  CONSTRAINT " + Pattern.quote(Server.quote(name))
                        + " FOREIGN KEY (?:`[^`]*`|[^`\n])*?\\)((?: ON [A-Z ]+)?),?\n")
                .matcher(ddl);
        if (!clause.find()) {
            throw ReplicationException.retry("the foreign key " + name + " of " + table + " changed while it was read");
        }
        return clause.group(1).contains("ON " + event + " CASCADE")
                ? Reference.Action.CASCADE
                : clause.group(1).contains("ON " + event + " SET NULL")
                        ? Reference.Action.SET_NULL
                        : Reference.Action.NONE;
    }
}
