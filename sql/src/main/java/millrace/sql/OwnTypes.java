package millrace.sql;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import millrace.api.data.Sequence;
import millrace.api.data.TableName;
import millrace.api.data.ValueType;
import millrace.sql.match.Naming;

/** The types in the layouts of Millrace's own tables. They stand in braces, for a dialect to spell. */
public final class OwnTypes {
    private static final Map<String, ValueType> TYPES = Map.of(
            "{word}", ValueType.text(60),
            "{name}", ValueType.text(200),
            "{line}", ValueType.text(1000),
            "{text}", ValueType.TEXT,
            "{flag}", ValueType.of(ValueType.Kind.BOOLEAN),
            "{count}", ValueType.integer(Long.SIZE),
            "{sequence}", Sequence.TYPE);

    private OwnTypes() {}

    public static String spelled(String statement, Dialect.Control dialect) {
        String spelled = statement;
        for (Map.Entry<String, ValueType> type : TYPES.entrySet()) {
            spelled = spelled.contains(type.getKey())
                    ? spelled.replace(type.getKey(), dialect.declare(type.getValue()))
                    : spelled;
        }
        return spelled;
    }

    /** Creates one of Millrace's own tables from its layout, unless it is there. */
    public static void createIfMissing(Connection connection, Dialect.Control dialect, String table, String columns)
            throws SQLException {
        if (!Naming.isOwn(new TableName(Naming.OWN, table))) {
            throw new IllegalArgumentException("a source would take " + table + " for a user's table");
        }
        if (!dialect.exists(connection, table)) {
            Sql.execute(
                    connection,
                    "CREATE TABLE " + dialect.name(table) + " (" + spelled(columns, dialect) + ")"
                            + dialect.tableOptions());
        }
    }
}
