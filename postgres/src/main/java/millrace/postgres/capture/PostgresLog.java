package millrace.postgres.capture;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiFunction;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Bookmark;
import millrace.api.data.Position;
import millrace.api.data.Row;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.source.ChangeStream;
import millrace.api.source.Evolution;
import millrace.api.source.Interest;
import millrace.api.source.Log;
import millrace.api.source.Past;
import millrace.api.source.Snapshot;
import millrace.postgres.catalog.Layout;
import millrace.postgres.catalog.Relation;
import millrace.postgres.schema.Evolver;
import millrace.postgres.schema.Lineage;
import millrace.postgres.session.GulpingSocketFactory;
import millrace.postgres.session.Quote;
import millrace.postgres.session.Server;
import millrace.postgres.session.SharedConnection;
import millrace.postgres.session.SqlStates;
import millrace.sql.Sql;
import org.jspecify.annotations.Nullable;

/** One replication's slot and publication, which share a name. */
public final class PostgresLog implements Log {
    /** Before these releases, a table that was added during a write to it could stay unpublished for the slot. */
    private static final String FORGETS_ADDED_TABLES = """
            SELECT v < 140018 OR v BETWEEN 150000 AND 150012 OR v BETWEEN 160000 AND 160008 OR v BETWEEN 170000 AND 170004
            FROM CAST(current_setting('server_version_num') AS int) v
            """;

    private static final String PUBLISHED = """
            SELECT prrelid, format('%I.%I', nspname, relname)
            FROM pg_publication_rel JOIN pg_publication p ON p.oid = prpubid JOIN pg_class c ON c.oid = prrelid
              JOIN pg_namespace n ON n.oid = relnamespace
            WHERE pubname = ?
            """;

    private static final String BACKLOG = """
            SELECT (SELECT pg_current_wal_lsn() - restart_lsn FROM pg_replication_slots WHERE slot_name = ?),
              pg_current_wal_flush_lsn(), clock_timestamp(), current_setting('max_slot_wal_keep_size'),
              coalesce(current_setting('idle_replication_slot_timeout', true), '0')
            """;

    private static final int SLOT_TRIES = 12;

    private final Server server;
    private final SharedConnection catalog;
    private final String name;
    private final Map<Table, Layout> layouts;
    private final SpareSnapshot spare;
    private final LogChecks checks;
    private final @Nullable BiFunction<Table, Row, @Nullable Row> fetcher;

    /** With a {@code fetcher}, its streams compute the generated columns that the log leaves out. */
    public PostgresLog(
            Server server,
            SharedConnection catalog,
            String id,
            Map<Table, Layout> layouts,
            SpareSnapshot spare,
            @Nullable BiFunction<Table, Row, @Nullable Row> fetcher) {
        this.fetcher = fetcher;
        this.server = server;
        this.catalog = catalog;
        this.name = nameFor(id);
        this.layouts = layouts;
        this.spare = spare;
        this.checks = new LogChecks(server, name);
    }

    public static String nameFor(String id) {
        return "millrace_" + id;
    }

    @Override
    public Position position(String stored) {
        return Lsn.parse(stored);
    }

    @Override
    public List<Problem> check(@Nullable Bookmark resume) {
        return catalog.get("check the log", connection -> checks.problems(connection, resume));
    }

    @Override
    public Bookmark open(List<Table> tables, @Nullable Bookmark resume) {
        if (resume == null) {
            // A run that was killed during set-up may have left a slot whose position was never stored.
            release();
            // The slot decodes with the catalog as it was, so the publication has to be the older of the two.
            catalog.execute(
                    "create the publication",
                    "CREATE PUBLICATION " + name
                            + (server.logsStoredColumns() ? " WITH (publish_generated_columns = stored)" : ""));
        } else {
            stopAtAny(check(resume));
        }
        publish(tables, resume != null);
        String origin = catalog.get("identify the log", checks::origin);
        if (resume != null) {
            return new Bookmark(origin, resume.position());
        }
        try {
            ExportedSnapshot snapshot = ExportedSnapshot.ofNewSlot(server, name, false);
            spare.keep(snapshot);
            return new Bookmark(origin, snapshot.position().toString());
        } catch (SQLException e) {
            throw server.translate(e, "create the replication slot");
        }
    }

    /**
     * Lists partitions one by one. Publishing their root would take in later partitions too, and one without a replica
     * identity would then make the application's updates fail.
     */
    private void publish(List<Table> tables, boolean slotExists) {
        Map<Long, String> surplus = new HashMap<>();
        catalog.get(
                        "read the publication",
                        connection -> Sql.list(
                                connection, PUBLISHED, row -> Map.entry(row.getLong(1), row.getString(2)), name))
                .forEach(member -> surplus.put(member.getKey(), "ONLY " + member.getValue()));
        List<String> missing = new ArrayList<>();
        for (Table table : tables) {
            for (Relation leaf : layout(table).leaves()) {
                if (surplus.remove(leaf.oid()) == null) {
                    missing.add(leaf.rows());
                }
            }
        }
        if (!missing.isEmpty()) {
            // Their changes since that snapshot are not in the log.
            spare.discard();
        }
        alter("DROP", List.copyOf(surplus.values()), false);
        alter(
                "ADD",
                missing,
                slotExists
                        && !missing.isEmpty()
                        && catalog.get("read the version", connection -> Sql.holds(connection, FORGETS_ADDED_TABLES)));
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

    @Override
    public List<Evolution> evolve(
            List<Table> tables, Map<TableName, Past> pasts, @Nullable Position applied, boolean doubt) {
        return catalog.get(
                "read the catalog", connection -> evolver(connection, applied).evolve(tables, pasts));
    }

    @Override
    public Optional<Evolution> interim(Evolution whole, Past past, Position applied, boolean outgrown) {
        return catalog.get(
                "read the catalog", connection -> evolver(connection, applied).interim(whole, past, outgrown));
    }

    @Override
    public Optional<TableName> presentName(TableName former, Past past, Position applied) {
        return catalog.get(
                "read the catalog", connection -> evolver(connection, null).presentName(past));
    }

    @Override
    public boolean missesColumn(Table table, String lineage) {
        Lineage pending = Lineage.parse(lineage);
        Layout layout = requireNonNull(layouts.get(table));
        return pending != null && layout.slotsOf(layout.root()).stream().anyMatch(pending::cameAndWent);
    }

    private Evolver evolver(Connection connection, @Nullable Position applied) throws SQLException {
        return new Evolver(
                connection,
                layouts,
                server.defaultSchema(),
                fetcher == null,
                applied == null ? 0 : Lsn.offsetOf(applied),
                // With no position there are no older rows to read, and a refresh may be reading a standby, which has
                // no end.
                applied == null ? 0 : insertPosition(connection).offset());
    }

    @Override
    public ChangeStream follow(Position from, Map<Table, Interest> tables) {
        spare.discard();
        ChangeStream stream =
                tapOwnSlot(new SameHistory((Lsn) from, () -> catalog.get("check the slot", checks::confirmed)), tables);
        // The server silently starts at the slot's position if that is later. Now that the slot is ours, it cannot
        // move.
        List<Problem> problems = catalog.get("check the slot", connection -> checks.slotProblems(connection, from));
        if (!problems.isEmpty()) {
            stream.close();
            throw ReplicationException.stop(problems);
        }
        return stream;
    }

    /** The server takes a moment to notice that the last stream has ended. */
    private ChangeStream tapOwnSlot(SameHistory from, Map<Table, Interest> tables) {
        for (int tries = 1; ; tries++) {
            try {
                return stream(
                        new WalStream.Tap(server.connectForReplication(), GulpingSocketFactory.latest(), name),
                        from,
                        tables);
            } catch (SQLException e) {
                throw server.translate(e, "read the log");
            } catch (ReplicationException e) {
                if (tries == SLOT_TRIES
                        || !(e.getCause() instanceof SQLException cause
                                && SqlStates.IN_USE.equals(cause.getSQLState()))) {
                    throw e;
                }
                LockSupport.parkNanos(Duration.ofMillis(20L * tries).toNanos());
            }
        }
    }

    @Override
    public ChangeStream branch(Snapshot snapshot, Map<Table, Interest> tables) {
        try {
            ExportedSnapshot exported = ((ExportedSnapshot.Holder) snapshot).giveUpSlot();
            return stream(
                    new WalStream.Tap(exported.holder(), exported.socket(), exported.slot()),
                    SameHistory.ofNewSlot((Lsn) exported.position()),
                    tables);
        } catch (SQLException e) {
            throw server.translate(e, "read the log");
        }
    }

    private ChangeStream stream(WalStream.Tap tap, SameHistory from, Map<Table, Interest> tables) {
        boolean binary =
                tables.keySet().stream().allMatch(table -> layout(table).binary());
        WalStream stream = new WalStream(
                server,
                tap,
                name,
                binary,
                new PgoutputDecoder(new Relations(tables, this::layout, new LiveCatalog(catalog)), from));
        try {
            return computing(stream, tables.keySet());
        } catch (ReplicationException e) {
            stream.close();
            throw e;
        }
    }

    private Layout layout(Table table) {
        return requireNonNull(layouts.get(table), "the table is from another source");
    }

    private static Lsn insertPosition(Connection connection) throws SQLException {
        return Sql.one(connection, "SELECT pg_current_wal_insert_lsn()", row -> Lsn.parse(row.getString(1)));
    }

    private ChangeStream computing(ChangeStream stream, Set<Table> tables) {
        if (fetcher == null) {
            return stream;
        }
        Map<Table, List<Formula>> formulas = new HashMap<>();
        for (Table table : tables) {
            if (table.columns().stream().anyMatch(Formula::isNeeded)) {
                formulas.put(
                        table,
                        catalog.get(
                                "read the expressions of " + table,
                                connection -> Formula.of(
                                        connection, table, layout(table).root().oid())));
            }
        }
        return formulas.isEmpty() ? stream : new ComputingStream(stream, catalog, formulas, fetcher);
    }

    @Override
    public Position end() {
        return catalog.get("find the end of the log", connection -> {
            Lsn end = insertPosition(connection);
            // Only flushed log is sent. A transaction with an id leaves a commit record, which is flushed promptly.
            Sql.list(
                    connection,
                    "SELECT pg_current_xact_id() WHERE pg_current_wal_flush_lsn() < ?::pg_lsn",
                    row -> true,
                    end.toString());
            return end;
        });
    }

    @Override
    public Backlog backlog(@Nullable Position applied) {
        return catalog.get(
                "measure the log",
                connection -> Sql.one(
                        connection,
                        BACKLOG,
                        row -> new Backlog(
                                row.getLong(1),
                                applied == null
                                        ? 0
                                        : Math.max(
                                                0, Lsn.parse(row.getString(2)).offset() - Lsn.offsetOf(applied)),
                                row.getObject(3, OffsetDateTime.class).toInstant(),
                                retention(row.getString(4), row.getString(5))),
                        name));
    }

    private static String retention(String maxSize, String idleTimeout) {
        String bySize = maxSize.equals("-1")
                ? "until it is applied, however large it grows (max_slot_wal_keep_size is -1)"
                : "until it is applied or exceeds " + maxSize + " (max_slot_wal_keep_size)";
        return idleTimeout.equals("0")
                ? bySize
                : bySize + ", and for at most " + idleTimeout + " with no run (idle_replication_slot_timeout)";
    }

    /** The server's own function for this fails on a standby. */
    @Override
    public String fileOf(Position position) {
        return catalog.get(
                "name a file of the log",
                connection -> Sql.one(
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
                        }));
    }

    @Override
    public boolean release() {
        String slot =
                " FROM pg_replication_slots WHERE database = current_database() AND slot_name = " + Quote.literal(name);
        boolean found = catalog.get(
                "find the slot",
                connection -> Sql.holds(
                        connection,
                        "SELECT true" + slot + " UNION SELECT true FROM pg_publication WHERE pubname = ?",
                        name));
        if (!found) {
            return false;
        }
        catalog.execute(
                "end the slot's reader", "SELECT pg_terminate_backend(active_pid, 10000)" + slot + " AND active");
        catalog.execute("drop the slot", "SELECT pg_drop_replication_slot(slot_name)" + slot);
        catalog.execute("drop the publication", "DROP PUBLICATION IF EXISTS " + name);
        return true;
    }

    private static void stopAtAny(List<Problem> problems) {
        if (!problems.isEmpty()) {
            throw ReplicationException.stop(problems);
        }
    }
}
