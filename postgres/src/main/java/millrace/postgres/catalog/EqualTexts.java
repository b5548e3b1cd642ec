package millrace.postgres.catalog;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import millrace.sql.Sql;

/** Asks the server which texts a column takes for equal. It takes no lock on the table. */
public final class EqualTexts {
    private static final String TYPE = """
            SELECT format_type(atttypid, atttypmod) || coalesce(' COLLATE ' || nullif(attcollation, 0)::regcollation, '')
            FROM pg_attribute WHERE attrelid = ?::int8::oid AND attnum = ? AND NOT attisdropped
            """;

    private EqualTexts() {}

    /** Each text's rank, or the text itself if the column is gone. */
    public static List<String> ranks(Connection connection, Layout layout, String column, List<String> texts)
            throws SQLException {
        int number = layout.columns().stream()
                .filter(each -> each.name().equals(column))
                .findAny()
                .orElseThrow()
                .number();
        List<String> type = Sql.list(
                connection, TYPE, row -> row.getString(1), layout.root().oid(), number);
        return type.isEmpty()
                ? texts
                : Sql.list(
                        connection,
                        "SELECT dense_rank() OVER (ORDER BY v::" + type.get(0)
                                + ") FROM unnest(?::text[]) WITH ORDINALITY given (v, n) ORDER BY n",
                        row -> row.getString(1),
                        (Object) texts.toArray(String[]::new));
    }
}
