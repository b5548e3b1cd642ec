package millrace.postgres.catalog;

import java.sql.Connection;
import java.sql.SQLException;
import millrace.sql.Sql;

/**
 * A publication's own settings. Both are empty until it exists.
 *
 * @param version changes with each alteration of them, even one that was undone since
 */
public record Publishing(String options, String version) {
    private static final String QUERY =
            "SELECT concat(pubinsert, pubupdate, pubdelete, pubtruncate, pubviaroot), xmin FROM pg_publication WHERE pubname = ?";

    public static Publishing of(Connection connection, String publication) throws SQLException {
        return Sql.list(connection, QUERY, row -> new Publishing(row.getString(1), row.getString(2)), publication)
                .stream()
                .findFirst()
                .orElse(new Publishing("", ""));
    }
}
