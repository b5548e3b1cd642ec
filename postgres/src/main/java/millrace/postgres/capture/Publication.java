package millrace.postgres.capture;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import millrace.postgres.catalog.Relation;
import millrace.postgres.session.Server;
import millrace.postgres.session.SharedConnection;
import millrace.sql.Sql;

/**
 * Says which tables a slot's log is about. It lists partitions one by one. Publishing their root would take in later
 * partitions too, and one without a replica identity would then make the application's updates fail.
 */
record Publication(Server server, SharedConnection catalog, String name) {
    /** Before these releases, a table that was added during a write to it could stay unpublished for the slot. */
    private static final String FORGETS_ADDED_TABLES = """
            SELECT v < 140018 OR v BETWEEN 150000 AND 150012 OR v BETWEEN 160000 AND 160008 OR v BETWEEN 170000 AND 170004
            FROM CAST(current_setting('server_version_num') AS int) v
            """;

    /** Generated columns came with version 18. */
    private static final String HAS_EVERY_CHANGE = """
            SELECT pubinsert AND pubupdate AND pubdelete AND pubtruncate AND coalesce(to_jsonb(p) ->> 'pubgencols', 's') = 's'
            FROM pg_publication p WHERE pubname = ?
            """;

    /** Row filters and column lists came with version 15. */
    private static final String MEMBERS = """
            SELECT prrelid, format('ONLY %I.%I', nspname, relname),
              to_jsonb(r) ->> 'prqual' IS NULL AND to_jsonb(r) ->> 'prattrs' IS NULL
            FROM pg_publication_rel r JOIN pg_publication p ON p.oid = prpubid JOIN pg_class c ON c.oid = prrelid
              JOIN pg_namespace n ON n.oid = relnamespace
            WHERE pubname = ?
            """;

    /** One is {@code whole} if it has no row filter and no column list. */
    private record Member(long oid, String rows, boolean whole) {}

    static boolean exists(Connection connection, String name) throws SQLException {
        return Sql.holds(connection, "SELECT true FROM pg_publication WHERE pubname = ?", name);
    }

    void create() {
        catalog.execute("create the publication", "CREATE PUBLICATION " + name + " WITH " + options());
    }

    /** Returns whether there was one. */
    boolean drop() {
        boolean found = catalog.get("find the publication", connection -> exists(connection, name));
        if (found) {
            catalog.execute("drop the publication", "DROP PUBLICATION IF EXISTS " + name);
        }
        return found;
    }

    /**
     * Has it list exactly these, and returns whether it gained any. A table that someone has narrowed it for leaves it and
     * joins again, which its shape shows, so it is reloaded.
     */
    boolean publish(List<Relation> leaves, boolean slotExists) {
        Set<Long> wanted = leaves.stream().map(Relation::oid).collect(Collectors.toSet());
        Set<Long> kept = new HashSet<>();
        List<String> surplus = new ArrayList<>();
        boolean narrowed =
                !catalog.get("read the publication", connection -> Sql.holds(connection, HAS_EVERY_CHANGE, name));
        for (Member member : members()) {
            if (!narrowed && member.whole() && wanted.contains(member.oid())) {
                kept.add(member.oid());
            } else {
                surplus.add(member.rows());
            }
        }
        List<String> missing = leaves.stream()
                .filter(leaf -> kept.add(leaf.oid()))
                .map(Relation::rows)
                .toList();
        alter("DROP", surplus, false);
        if (missing.isEmpty()) {
            return false;
        }
        // Only then, since any alteration of its options reloads every table.
        if (narrowed) {
            catalog.execute("publish every change", "ALTER PUBLICATION " + name + " SET " + options());
        }
        alter(
                "ADD",
                missing,
                slotExists
                        && catalog.get("read the version", connection -> Sql.holds(connection, FORGETS_ADDED_TABLES)));
        return true;
    }

    private List<Member> members() {
        return catalog.get(
                "read the publication",
                connection -> Sql.list(
                        connection,
                        MEMBERS,
                        row -> new Member(row.getLong(1), row.getString(2), row.getBoolean(3)),
                        name));
    }

    private String options() {
        return "(publish = 'insert, update, delete, truncate'"
                + (server.logsStoredColumns() ? ", publish_generated_columns = stored)" : ")");
    }

    /** Goes in slices, since the server has room for only so many locks. */
    private void alter(String verb, List<String> relations, boolean excludeWriters) {
        int slice = 500;
        for (int first = 0; first < relations.size(); first += slice) {
            List<String> some = relations.subList(first, Math.min(first + slice, relations.size()));
            // Waiting for this statement's own lock holds up no write, and has to outlast the wait that ends an
            // autovacuum.
            String lock = excludeWriters
                    ? "LOCK " + String.join(", ", some) + " IN SHARE MODE"
                    : "SET LOCAL lock_timeout = '10s'";
            catalog.inOneSnapshot("publish the tables", connection -> {
                Sql.execute(
                        connection,
                        lock + "; ALTER PUBLICATION " + name + " " + verb + " TABLE " + String.join(", ", some));
                return true;
            });
        }
    }
}
