package millrace.mysql.catalog;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import millrace.api.data.TableName;
import millrace.mysql.session.Server;
import millrace.mysql.session.Sight;
import millrace.sql.Sql;

/** The MERGE tables of every database that the user may see, each with its definition. */
public record MergeTables(Map<TableName, String> definitions) {
    private static final String QUERY = """
            SELECT table_schema, table_name FROM information_schema.tables
            WHERE table_schema NOT IN ('information_schema', 'performance_schema') AND engine = 'MRG_MyISAM'
            """;

    /** The server opens every table for this. */
    public static MergeTables read(Connection connection) throws SQLException {
        Map<TableName, String> definitions = new LinkedHashMap<>();
        for (TableName merge : Sql.list(connection, QUERY, row -> new TableName(row.getString(1), row.getString(2)))) {
            definitions.put(merge, Sight.ddlOf(connection, qualified(merge)));
        }
        return new MergeTables(definitions);
    }

    /** One whose rows are partly this table's. A definition names the database only of a member that lies in another. */
    public Optional<TableName> over(TableName table) {
        return definitions.entrySet().stream()
                .filter(merge -> lists(
                        merge.getValue(),
                        merge.getKey().schema().equals(table.schema()) ? Server.quote(table.name()) : qualified(table)))
                .map(Map.Entry::getKey)
                .findFirst();
    }

    private static boolean lists(String definition, String member) {
        return Pattern.compile("UNION=\\((.*,)?" + Pattern.quote(member) + "[,)]")
                .matcher(definition)
                .find();
    }

    private static String qualified(TableName table) {
        return Server.quote(table.schema()) + "." + Server.quote(table.name());
    }
}
