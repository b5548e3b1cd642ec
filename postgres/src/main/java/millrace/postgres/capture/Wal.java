package millrace.postgres.capture;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Locale;
import millrace.api.data.Position;
import millrace.sql.Sql;

/** Places in a server's log as a whole. */
final class Wal {
    private Wal() {}

    static Lsn end(Connection connection) throws SQLException {
        return Sql.one(connection, "SELECT pg_current_wal_insert_lsn()", row -> Lsn.parse(row.getString(1)));
    }

    /** The end, which a stream is sure to reach soon. */
    static Lsn sentEnd(Connection connection) throws SQLException {
        Lsn end = end(connection);
        // Only flushed log is sent. A transaction with an id leaves a commit record, which is flushed promptly.
        Sql.list(
                connection,
                "SELECT pg_current_xact_id() WHERE pg_current_wal_flush_lsn() < ?::pg_lsn",
                row -> true,
                end.toString());
        return end;
    }

    /** The server's own function for this fails on a standby. */
    static String fileOf(Connection connection, Position position) throws SQLException {
        return Sql.one(
                connection,
                "SELECT timeline_id, bytes_per_wal_segment FROM pg_control_checkpoint(), pg_control_init()",
                row -> {
                    long segment = Lsn.offsetOf(position) / row.getLong(2);
                    long inFourGibibytes = (1L << Integer.SIZE) / row.getLong(2);
                    return String.format(
                            Locale.ROOT,
                            "%08X%08X%08X",
                            row.getLong(1),
                            segment / inFourGibibytes,
                            segment % inFourGibibytes);
                });
    }
}
