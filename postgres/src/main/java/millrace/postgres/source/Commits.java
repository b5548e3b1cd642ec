package millrace.postgres.source;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Optional;
import millrace.api.data.Position;
import millrace.api.data.Table;
import millrace.api.source.Log;
import millrace.api.sync.Lookout;
import millrace.postgres.session.Quote;
import millrace.postgres.session.SharedConnection;
import millrace.sql.Sql;
import org.jspecify.annotations.Nullable;

/**
 * Tells from transaction ids who has committed. Ids are given out in order, so each transaction that ends between two snapshots was running
 * at the first, or has an id between their horizons. Whatever else commits on the server, in any database, only costs a wait for the log.
 */
final class Commits implements Lookout {
    /** The message gives the transaction something to flush, and no stream of ours asks for messages. */
    private static final String FLUSH = "pg_logical_emit_message(true, 'millrace', '')";

    private static final String AWAIT_DISK = "set_config('synchronous_commit', 'local', true)";
    static final String FLUSHED_END = "SELECT " + FLUSH + ", " + AWAIT_DISK;

    /** A snapshot lists no subtransactions. Those of the open transaction would count as another's next time, were they past its horizon. */
    private static final String MOVE_HORIZON = "BEGIN; SELECT pg_current_xact_id(); ROLLBACK";

    private static final String LOOK = """
            SELECT CASE WHEN ? OR quiet IS NOT TRUE THEN %s END, %s, now::text, pg_current_xact_id()::text
            FROM pg_current_snapshot() now, CAST(?::text AS pg_snapshot) was,
              CAST(pg_snapshot_xmax(was)::text AS int8) first, CAST(pg_snapshot_xmax(now)::text AS int8) next,
              LATERAL (SELECT CASE WHEN next - first < 100 THEN NOT EXISTS (
                SELECT FROM (SELECT pg_snapshot_xip(was) UNION ALL SELECT generate_series(first, next - 1)::text::xid8) open (xact)
                WHERE pg_visible_in_snapshot(xact, now) AND xact <> ?::text::xid8
                  AND xact::xid IS DISTINCT FROM (SELECT xmin FROM %s WHERE id = ?)
                  AND coalesce(pg_xact_status(xact), 'committed') = 'committed') END) since (quiet)
            """;

    private final SharedConnection catalog;
    private final Log log;
    private final String query;
    private final String id;
    private @Nullable String snapshot;

    /** That of the last look itself. */
    private @Nullable String transaction;

    Commits(SharedConnection catalog, Log log, Table marks, String id) {
        this.catalog = catalog;
        this.log = log;
        this.query = LOOK.formatted(
                FLUSH,
                AWAIT_DISK,
                Quote.name(marks.name().schema()) + "."
                        + Quote.name(marks.name().name()));
        this.id = id;
    }

    @Override
    public Optional<Position> look(boolean anyway) {
        return catalog.get("find the end of the log", connection -> {
            Sql.execute(connection, MOVE_HORIZON);
            return Sql.one(connection, query, this::read, anyway, snapshot, transaction, id);
        });
    }

    private Optional<Position> read(ResultSet row) throws SQLException {
        snapshot = row.getString(3);
        transaction = row.getString(4);
        return Optional.ofNullable(row.getString(1)).map(log::position);
    }
}
