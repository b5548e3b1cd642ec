package millrace.mysql.snapshot;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import millrace.api.connector.ReplicationException;
import millrace.mysql.binlog.BinlogPosition;
import millrace.mysql.binlog.Head;
import millrace.mysql.binlog.LogFile;
import millrace.mysql.session.Failures;
import millrace.mysql.session.Server;
import millrace.mysql.session.Sight;
import millrace.sql.Sql;

/**
 * Connections that all see the database at one position of its log. Neither server can hand a snapshot from one
 * connection to another, so each takes its own.
 *
 * <p>MariaDB tells each snapshot's position, so they are taken again until they agree, with no lock. On a source that is too
 * busy for that, fewer are used. MySQL does not tell, so writes are held for the moment that it takes. So they are on a
 * MariaDB that is running XA transactions, since a position there covers an XA COMMIT before a snapshot sees its rows.
 */
record Views(List<Connection> connections, BinlogPosition position) {
    private static final int TRIES_FOR_EACH_NUMBER = 30;
    private static final int MOST_TRIES = 5_000;
    static final String BEGIN = "START TRANSACTION WITH CONSISTENT SNAPSHOT";

    /** {@code lockOthers} stops writes to the tables that have no snapshots, until they have been read. */
    static Views take(
            Server server, Connection control, List<Connection> connections, List<String> tables, Sql.Action lockOthers)
            throws SQLException {
        Head head = new Head(server, control);
        if (!server.isMariaDb()) {
            return whileHeld(head, control, connections, tables, lockOthers);
        }
        long xaCommits = xaCommits(control);
        if (!Sql.list(control, "XA RECOVER", row -> true).isEmpty()) {
            return whileHeld(head, control, connections, tables, lockOthers);
        }
        lockOthers.run();
        Views views = agreeing(head, new ArrayList<>(connections));
        return xaCommits(control) == xaCommits
                ? views
                : whileHeld(head, control, views.connections(), tables, () -> {});
    }

    /** How many the server has begun. */
    private static long xaCommits(Connection control) throws SQLException {
        return Sql.list(control, "SHOW GLOBAL STATUS LIKE 'Com\\_xa\\_commit'", row -> row.getLong(2))
                .get(0);
    }

    private static Views whileHeld(
            Head head, Connection control, List<Connection> connections, List<String> tables, Sql.Action lockOthers)
            throws SQLException {
        holdWrites(control, tables);
        try {
            lockOthers.run();
            for (Connection connection : connections) {
                Sql.execute(connection, BEGIN);
            }
            return new Views(connections, head.end());
        } finally {
            Sql.execute(control, "UNLOCK TABLES");
        }
    }

    static void lock(Connection connection, List<String> tables) throws SQLException {
        Sight.asListed(connection, open -> {
            Sql.execute(
                    open,
                    tables.stream()
                            .map(table -> Server.quote(table) + " READ")
                            .collect(joining(", ", "LOCK TABLES ", "")));
            return true;
        });
    }

    /** Locking tables one by one could deadlock with the application, so it is the second choice. Hosted servers allow no other. */
    private static void holdWrites(Connection control, List<String> tables) throws SQLException {
        // A flush that waits for a long query holds up every other on its tables, even after giving up.
        boolean quiet = !Sql.holds(
                control,
                "SELECT true FROM information_schema.processlist WHERE command IN ('Query', 'Execute') AND time > 0");
        try {
            // This fails without PROCESS, which it takes to see the queries of other users.
            Sql.execute(control, "SELECT count(*) FROM information_schema.innodb_trx");
            if (quiet) {
                Sql.execute(control, "FLUSH TABLES WITH READ LOCK");
            } else {
                lock(control, tables);
            }
        } catch (SQLException e) {
            if (!Failures.isDenied(e) && !"28000".equals(e.getSQLState())) {
                throw e;
            }
            lock(control, tables);
        }
    }

    /** A transaction is logged before it is visible, so a snapshot also has to reach what was logged before it was asked for. */
    private static Views agreeing(Head head, List<Connection> connections) throws SQLException {
        BinlogPosition logged = head.end();
        String server = requireNonNull(logged.file()).server();
        for (int tries = 1; tries <= MOST_TRIES; tries++) {
            for (Connection connection : connections) {
                Sql.execute(connection, BEGIN);
            }
            Set<BinlogPosition> positions = new HashSet<>();
            for (Connection connection : connections) {
                positions.add(positionOf(connection, server));
            }
            BinlogPosition position = positions.iterator().next();
            if (positions.size() == 1 && position.covers(logged)) {
                return new Views(connections, head.at(requireNonNull(position.file()), position.offset()));
            }
            if (positions.size() > 1 && tries % TRIES_FOR_EACH_NUMBER == 0) {
                connections.remove(connections.size() - 1).close();
            }
        }
        throw ReplicationException.retry("the source's snapshots stay behind its log");
    }

    private static BinlogPosition positionOf(Connection connection, String server) throws SQLException {
        List<String> status =
                Sql.list(connection, "SHOW SESSION STATUS LIKE 'binlog\\_snapshot\\_%'", row -> row.getString(2));
        return new BinlogPosition(new LogFile(server, status.get(0), 0), Long.parseLong(status.get(1)), null, null);
    }
}
