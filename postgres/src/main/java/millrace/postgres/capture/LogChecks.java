package millrace.postgres.capture;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import millrace.api.connector.Problem;
import millrace.api.data.Bookmark;
import millrace.api.data.Position;
import millrace.postgres.session.Server;
import millrace.sql.Sql;
import org.jspecify.annotations.Nullable;

/** Proves that a server can give its log, and that the log still holds all that comes after a stored position. */
final class LogChecks {

    private static final String ABILITIES = """
            SELECT current_setting('wal_level'), pg_is_in_recovery(),
              rolsuper OR rolreplication OR EXISTS (SELECT FROM pg_roles g
                WHERE g.rolname = 'rds_replication' AND pg_has_role(g.oid, 'USAGE')),
              has_database_privilege(current_database(), 'CREATE'),
              current_setting('max_replication_slots')::int > (SELECT count(*) FROM pg_replication_slots WHERE slot_name <> ?),
              current_setting('max_wal_senders')::int > 0,
              regexp_split_to_array(lower(current_setting('synchronous_standby_names')), '[\\s,()"]+')
                && ARRAY['*', nullif(lower(current_setting('application_name')), '')],
              quote_ident(current_user), quote_ident(current_database())
            FROM pg_roles WHERE rolname = current_user
            """;

    /** The first digits of a log file's name are its timeline. */
    private static final String ORIGIN = """
            SELECT concat_ws('/', system_identifier, d.oid, left(pg_walfile_name(pg_current_wal_lsn()), 8))
            FROM pg_control_system(), pg_database d WHERE datname = current_database()
            """;

    private final Server server;
    private final String name;

    LogChecks(Server server, String name) {
        this.server = server;
        this.name = name;
    }

    /** The cluster, the database and the timeline, with a slash between them. */
    String origin(Connection connection) throws SQLException {
        return Sql.one(connection, ORIGIN, row -> row.getString(1));
    }

    List<Problem> problems(Connection connection, @Nullable Bookmark resume) throws SQLException {
        List<Problem> problems = Sql.one(connection, ABILITIES, row -> lacks(row, resume == null), name);
        if (resume == null || !problems.isEmpty()) {
            return problems;
        }
        Lsn position = Lsn.parse(resume.position());
        String[] was = resume.origin().split("/");
        String[] is = origin(connection).split("/");
        if (!was[0].equals(is[0]) || !was[1].equals(is[1])) {
            return gap(
                    "the source is not the database whose replication slot this copy followed",
                    "correct the source's address, or " + Problem.RELOAD_ALL);
        }
        if (!was[2].equals(is[2])
                && !timelineReaches(Long.parseLong(is[2], 16), Long.parseLong(was[2], 16), position)) {
            return gap(
                    "the source was promoted or restored, and its history lacks changes that the copy has",
                    Problem.RELOAD_ALL);
        }
        problems = slotProblems(connection, position);
        if (problems.isEmpty() && !Publication.exists(connection, name)) {
            return gap(
                    "the publication " + name + " is gone from the source, so its slot cannot be read",
                    Problem.RELOAD_ALL);
        }
        return problems;
    }

    List<Problem> slotProblems(Connection connection, Position position) throws SQLException {
        record State(boolean lost, Lsn confirmed, Lsn end) {}
        List<State> slots = Sql.list(
                connection,
                """
                SELECT restart_lsn IS NULL OR wal_status = 'lost' OR to_jsonb(s) ->> 'invalidation_reason' IS NOT NULL,
                  coalesce(confirmed_flush_lsn, '0/0'), pg_current_wal_insert_lsn()
                FROM pg_replication_slots s WHERE slot_name = ? AND database = current_database()
                """,
                row -> new State(row.getBoolean(1), Lsn.parse(row.getString(2)), Lsn.parse(row.getString(3))),
                name);
        String slot = "the replication slot " + name;
        if (slots.isEmpty()) {
            return gap(
                    slot + " is gone from the source, and with it the changes since " + position, Problem.RELOAD_ALL);
        }
        if (slots.get(0).lost()) {
            return gap("the source has invalidated " + slot + " and discarded its log", Problem.RELOAD_ALL);
        }
        if (!position.covers(slots.get(0).confirmed())) {
            return gap(
                    slot + " stands at " + slots.get(0).confirmed() + ", past the copy's position " + position
                            + ": it was recreated or read by another program, or the target was restored from a backup",
                    Problem.RELOAD_ALL);
        }
        if (!slots.get(0).end().covers(position)) {
            return gap(
                    "the source's log ends before the copy's position " + position + ": it was restored from a backup",
                    Problem.RELOAD_ALL);
        }
        return List.of();
    }

    /** Whether the current timeline branched off the former one at or after the position. */
    private boolean timelineReaches(long current, long former, Lsn position) throws SQLException {
        if (current < former) {
            return false;
        }
        try (Connection replication = server.connectForReplication()) {
            String history = Sql.one(replication, "TIMELINE_HISTORY " + current, row -> row.getString(2));
            return history.lines()
                    .map(line -> line.split("\t"))
                    .anyMatch(fields -> fields[0].equals(String.valueOf(former))
                            && Lsn.parse(fields[1]).covers(position));
        }
    }

    private static List<Problem> lacks(ResultSet row, boolean settingUp) throws SQLException {
        List<Problem> problems = new ArrayList<>();
        String role = row.getString(8);
        BiConsumer<String, String> add = (cause, remedy) -> problems.add(new Problem(null, cause, remedy));
        if (!row.getString(1).equals("logical")) {
            add.accept(
                    "the source has wal_level = " + row.getString(1),
                    "ALTER SYSTEM SET wal_level = logical; then restart the server");
        }
        if (row.getBoolean(2)) {
            add.accept("the source is a standby", "name its primary as the source");
        }
        if (!row.getBoolean(3)) {
            add.accept("the source's role may not read the log", "ALTER ROLE " + role + " REPLICATION");
        }
        if (settingUp && !row.getBoolean(4)) {
            add.accept(
                    "the source's role may not create a publication",
                    "GRANT CREATE ON DATABASE " + row.getString(9) + " TO " + role);
        }
        if (settingUp && !row.getBoolean(5)) {
            add.accept(
                    "the source has no free replication slot",
                    "drop a slot that is not in use, or raise max_replication_slots and restart the server");
        }
        if (!row.getBoolean(6)) {
            add.accept(
                    "the source has max_wal_senders = 0",
                    "ALTER SYSTEM SET max_wal_senders = 10; then restart the server");
        }
        if (row.getBoolean(7)) {
            add.accept(
                    "synchronous_standby_names has a * or Millrace's application_name at the source, so the application's commits could wait for Millrace",
                    "list only the real standbys there, by name");
        }
        return problems;
    }

    private static List<Problem> gap(String cause, String remedy) {
        return List.of(new Problem(null, cause, remedy));
    }
}
