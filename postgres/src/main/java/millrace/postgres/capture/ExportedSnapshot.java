package millrace.postgres.capture;

import java.sql.Connection;
import java.sql.SQLException;
import millrace.postgres.session.Server;
import millrace.sql.Sql;

/**
 * A new slot's view of the database: exactly the transactions that its log will not hold. Other sessions can import it
 * for as long as the connection that made the slot stays open and does nothing else.
 */
public record ExportedSnapshot(Connection holder, String name, Lsn position) {
    /** Waits for every transaction that is open now. A temporary slot goes with its connection. */
    public static ExportedSnapshot ofNewSlot(Server server, String slot, boolean temporary) throws SQLException {
        Connection holder = server.connectForReplication();
        String command = "CREATE_REPLICATION_SLOT " + slot + (temporary ? " TEMPORARY" : "")
                + " LOGICAL pgoutput EXPORT_SNAPSHOT";
        return Sql.one(
                holder,
                command,
                row -> new ExportedSnapshot(
                        holder, row.getString("snapshot_name"), Lsn.parse(row.getString("consistent_point"))));
    }
}
