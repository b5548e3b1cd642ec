package millrace.mysql.source;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Bookmark;
import millrace.api.source.Log;
import millrace.mysql.binlog.BinlogPosition;
import millrace.mysql.binlog.BinlogStream;
import millrace.mysql.binlog.Dump;
import millrace.mysql.binlog.Gtids;
import millrace.mysql.binlog.Head;
import millrace.mysql.binlog.LogFile;
import millrace.mysql.session.Failures;
import millrace.mysql.session.Server;
import millrace.sql.Sql;
import org.jspecify.annotations.Nullable;

/** Proves that a server logs every row, and that its log still holds all that comes after a stored position. */
final class LogChecks {
    private static final String VARIABLES = """
            SHOW GLOBAL VARIABLES WHERE variable_name IN ('log_bin', 'binlog_format', 'binlog_row_metadata',
              'binlog_row_value_options', 'log_slave_updates', 'log_replica_updates', 'wsrep_on', 'binlog_storage_engine')
            """;

    private final Server server;
    private final Connection connection;
    private final Head head;

    LogChecks(Server server, Connection connection) {
        this.server = server;
        this.connection = connection;
        this.head = new Head(server, connection);
    }

    List<Problem> problems(@Nullable Bookmark resume) throws SQLException {
        List<Problem> problems = settings();
        if (!problems.isEmpty()) {
            return problems;
        }
        try {
            problems.addAll(filters());
            if (resume == null) {
                // Only asking for the log shows whether the role may.
                Dump.begun(server, requireNonNull(head.end().file()));
            } else {
                gap(resume).ifPresent(problems::add);
            }
        } catch (SQLException e) {
            problems.add(ifDenied(server.translate(e, "check the log")));
        } catch (ReplicationException e) {
            problems.add(ifDenied(e));
        }
        return problems;
    }

    private Problem ifDenied(ReplicationException failure) throws SQLException {
        // MariaDB words a missing privilege for the log as a failed login.
        if (!(failure.getCause() instanceof SQLException cause
                && (Failures.isDenied(cause) || cause.getErrorCode() == 1045))) {
            throw failure;
        }
        return new Problem(
                null,
                "the source's user may not read the log",
                "GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO " + Privileges.user(connection));
    }

    private List<Problem> settings() throws SQLException {
        Map<String, String> variables = new HashMap<>();
        Sql.each(connection, VARIABLES, row -> variables.put(row.getString(1), row.getString(2)));
        List<Problem> problems = new ArrayList<>();
        if (!"ON".equals(variables.get("log_bin"))) {
            problems.add(new Problem(
                    null, "the source keeps no binary log", "add log_bin to the server's settings, and restart it"));
        }
        if ("innodb".equalsIgnoreCase(variables.get("binlog_storage_engine"))) {
            problems.add(new Problem(
                    null,
                    "the source keeps its binary log inside InnoDB, which Millrace cannot read",
                    "remove binlog_storage_engine from its settings, and restart it"));
        }
        for (List<String> need : List.of(
                List.of("binlog_format", "ROW"),
                List.of("binlog_row_metadata", "FULL"),
                List.of("binlog_row_value_options", ""))) {
            String value = variables.getOrDefault(need.get(0), "");
            if (!value.equals(need.get(1))) {
                problems.add(new Problem(
                        null,
                        "the source has " + need.get(0) + " = " + value,
                        "SET GLOBAL " + need.get(0) + " = '" + need.get(1)
                                + "', keep that in the server's settings, and let the application connect again"));
            }
        }
        if (!"ON".equals(variables.getOrDefault("log_replica_updates", variables.get("log_slave_updates")))
                && ("ON".equals(variables.get("wsrep_on")) || isReplica())) {
            problems.add(new Problem(
                    null,
                    "the source is a replica or a cluster node that does not log what it applies",
                    "add log_slave_updates to its settings, and restart it"));
        }
        return problems;
    }

    private boolean isReplica() throws SQLException {
        if (server.isMariaDb()) {
            return Sql.list(
                            connection,
                            "SHOW GLOBAL STATUS WHERE variable_name IN ('Slaves_running', 'Slave_received_heartbeats')",
                            row -> row.getLong(2))
                    .stream()
                    .anyMatch(count -> count > 0);
        }
        return !Sql.list(connection, server.version() >= 802 ? "SHOW REPLICA STATUS" : "SHOW SLAVE STATUS", row -> true)
                .isEmpty();
    }

    /** Rows are filtered by their own database, but a statement by its session's, which may be any other or none. */
    private List<Problem> filters() throws SQLException {
        boolean filtered = Sql.one(
                connection,
                head.statusQuery(),
                row -> !(row.getString("Binlog_Do_DB") + row.getString("Binlog_Ignore_DB")).isEmpty());
        return filtered
                ? List.of(new Problem(
                        null,
                        "the source filters its log, and so leaves out a TRUNCATE or an ALTER from a session that uses another database",
                        "remove binlog_do_db and binlog_ignore_db from its settings, and restart it"))
                : List.of();
    }

    private Optional<Problem> gap(Bookmark resume) throws SQLException {
        BinlogPosition stored = pastPurged(BinlogPosition.parse(resume.position()));
        BinlogPosition needed = stored.firstNeeded();
        BinlogPosition end = head.end();
        if (!resume.origin().equals(server.login().database())) {
            return gap(
                    "this copy follows the database " + resume.origin() + ", and the source's address names another");
        }
        if (!needed.isInFileOf(requireNonNull(end.file()).server())) {
            // The server itself checks that it has the last transaction, and has purged none after it.
            boolean named = needed.gtids() != null && !needed.gtids().last().isEmpty();
            return named && end.covers(stored)
                    ? Optional.empty()
                    : gap(
                            "the source is not the server that this copy followed, nor a replica that has the transactions up to "
                                    + stored.rereading(null));
        }
        LogFile file = requireNonNull(needed.file());
        Long size = files().get(file.name());
        if (size == null) {
            return Optional.of(new Problem(
                    null,
                    "the source has purged its log file " + file.name() + ", and with it changes that the copy lacks",
                    Problem.RELOAD_ALL));
        }
        if (file.begun() != 0 && Dump.begun(server, file) != file.begun()) {
            return Optional.of(BinlogStream.replaced(file));
        }
        return size < needed.offset() || !end.covers(stored)
                ? gap("the source's log ends before the copy's position " + needed
                        + ": it lost transactions in a crash, or was restored")
                : Optional.empty();
    }

    /** The start of the oldest file, if the position's own is purged and the GTIDs prove that nothing came in between. */
    BinlogPosition pastPurged(BinlogPosition position) throws SQLException {
        LogFile file = position.file();
        Gtids gtids = position.gtids();
        if (file == null
                || gtids == null
                || gtids.last().isEmpty()
                || position.restart() != null
                || !file.server().equals(head.serverName())) {
            return position;
        }
        LogFile oldest = files().keySet().stream()
                .map(name -> new LogFile(file.server(), name, 0))
                .min(Comparator.comparingLong(LogFile::number))
                .orElseThrow();
        return oldest.number() > file.number() && gtids.equals(head.before(oldest))
                ? head.dated(new BinlogPosition(oldest, LogFile.FIRST_EVENT, gtids, null))
                : position;
    }

    private static Optional<Problem> gap(String cause) {
        return Optional.of(new Problem(null, cause, "correct the source's address, or " + Problem.RELOAD_ALL));
    }

    /** No log is held for a replication: the server discards it by age. */
    Log.Backlog backlog(@Nullable BinlogPosition applied) throws SQLException {
        long unread = 0;
        LogFile file = applied == null ? null : applied.file();
        if (applied != null) {
            for (Map.Entry<String, Long> each : files().entrySet()) {
                long number = new LogFile("", each.getKey(), 0).number();
                unread += file == null || number > file.number()
                        ? each.getValue()
                        : number == file.number() ? Math.max(0, each.getValue() - applied.offset()) : 0;
            }
        }
        long bytes = unread;
        return Sql.one(
                connection,
                "SELECT unix_timestamp(), @@binlog_expire_logs_seconds",
                row -> new Log.Backlog(
                        0,
                        bytes,
                        Instant.ofEpochSecond(row.getLong(1)),
                        row.getLong(2) == 0
                                ? "until someone purges it (binlog_expire_logs_seconds is 0)"
                                : String.format(
                                        Locale.ROOT,
                                        "for %.1f days, applied or not (binlog_expire_logs_seconds)",
                                        row.getLong(2) / 86_400.0)));
    }

    private Map<String, Long> files() throws SQLException {
        Map<String, Long> sizes = new HashMap<>();
        Sql.each(connection, "SHOW BINARY LOGS", row -> sizes.put(row.getString(1), row.getLong(2)));
        return sizes;
    }
}
