package millrace.postgres.capture;

import java.sql.Connection;
import java.sql.SQLException;
import millrace.api.data.Position;
import millrace.api.source.StillLog;
import millrace.postgres.session.GulpingSocket;
import millrace.postgres.session.GulpingSocketFactory;
import millrace.postgres.session.Quote;
import millrace.postgres.session.Server;
import millrace.sql.Sql;

/**
 * A new slot's view of the database: exactly the transactions that its log will not hold. Other sessions can import it
 * for as long as the connection that made the slot stays open and does nothing else.
 */
public record ExportedSnapshot(Connection holder, GulpingSocket socket, String slot, String name, Position position) {
    /** A snapshot that came with a slot. */
    public interface Holder {
        /** Hands the slot and its connection over, and keeps the snapshot on another. */
        ExportedSnapshot giveUpSlot() throws SQLException;
    }

    /** Waits for every transaction that is open now. A temporary slot goes with its connection. */
    public static ExportedSnapshot ofNewSlot(Server server, String slot, boolean temporary) throws SQLException {
        Connection holder = server.connectForReplication();
        String command = "CREATE_REPLICATION_SLOT " + slot + (temporary ? " TEMPORARY" : "")
                + " LOGICAL pgoutput EXPORT_SNAPSHOT";
        return Sql.one(
                holder,
                command,
                row -> new ExportedSnapshot(
                        holder,
                        GulpingSocketFactory.latest(),
                        slot,
                        row.getString("snapshot_name"),
                        Lsn.parse(row.getString("consistent_point"))));
    }

    /** A view that has no slot, and no place in the log. */
    public static ExportedSnapshot ofNewTransaction(Server server) throws SQLException {
        return held(server, "", "", StillLog.Always.NOW);
    }

    /** The same view, held by a connection of its own. */
    public ExportedSnapshot exportedAgain(Server server) throws SQLException {
        return held(server, "; SET TRANSACTION SNAPSHOT " + Quote.literal(name), slot, position);
    }

    private static ExportedSnapshot held(Server server, String importing, String slot, Position position)
            throws SQLException {
        Connection holder = server.connect();
        Sql.execute(holder, "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY" + importing);
        return new ExportedSnapshot(
                holder,
                GulpingSocketFactory.latest(),
                slot,
                Sql.one(holder, "SELECT pg_export_snapshot()", row -> row.getString(1)),
                position);
    }
}
