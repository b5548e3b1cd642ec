package millrace.mysql.session;

import static org.mariadb.jdbc.util.constants.Capabilities.STMT_BULK_OPERATIONS;

import java.sql.Connection;
import java.sql.SQLException;
import millrace.sql.Sql;

/** Decides whether inserts go by MariaDB's bulk protocol. It is the quickest way, and the one that asks most of the server. */
final class BulkProtocol {
    /** The driver fills a packet up to 16 MiB. */
    private static final String TAKES_PACKETS = "@@max_allowed_packet >= 16777216";

    /** Each connection holds a prepared statement for each table in its transaction, and all users share the server's limit. */
    private static final String HAS_STATEMENTS_LEFT = "@@max_prepared_stmt_count >= 4096 + (SELECT variable_value"
            + " FROM information_schema.global_status WHERE variable_name = 'PREPARED_STMT_COUNT')";

    /** Older servers lose rows where a trigger inserts too (MDEV-24411), and the driver's batches would not show it. */
    private static final String HAS_NO_TRIGGER = "NOT EXISTS (SELECT 1 FROM information_schema.triggers"
            + " WHERE event_object_schema = database() AND event_manipulation = 'INSERT')";

    private BulkProtocol() {}

    static boolean suits(Connection connection) throws SQLException {
        return isOffered(connection)
                && Sql.holds(
                        connection,
                        "SELECT " + String.join(" AND ", TAKES_PACKETS, HAS_STATEMENTS_LEFT, HAS_NO_TRIGGER));
    }

    /** A proxy in between may not offer it. */
    private static boolean isOffered(Connection connection) throws SQLException {
        return connection
                .unwrap(org.mariadb.jdbc.Connection.class)
                .getContext()
                .hasServerCapability(STMT_BULK_OPERATIONS);
    }
}
