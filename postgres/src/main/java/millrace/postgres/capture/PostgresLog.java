package millrace.postgres.capture;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
import millrace.postgres.session.Server;
import millrace.postgres.session.SharedConnection;
import org.jspecify.annotations.Nullable;

/** One replication's log, which is a {@link Slot} and a {@link Publication} of one name. */
public final class PostgresLog implements Log {
    private final Server server;
    private final SharedConnection catalog;
    private final String name;
    private final Map<Table, Layout> layouts;
    private final SpareSnapshot spare;
    private final SlotKeeper keeper;
    private final Slot slot;
    private final Publication publication;
    private final LogChecks checks;
    private final @Nullable BiFunction<Table, Row, @Nullable Row> fetcher;

    /** With a {@code fetcher}, its streams compute the generated columns that the log leaves out. */
    public PostgresLog(
            Server server,
            SharedConnection catalog,
            String id,
            Map<Table, Layout> layouts,
            SpareSnapshot spare,
            SlotKeeper keeper,
            @Nullable BiFunction<Table, Row, @Nullable Row> fetcher) {
        this.fetcher = fetcher;
        this.server = server;
        this.catalog = catalog;
        this.name = nameFor(id);
        this.layouts = layouts;
        this.spare = spare;
        this.keeper = keeper;
        this.slot = new Slot(server, catalog, name);
        this.publication = new Publication(server, catalog, name);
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
    public List<Problem> checkSnapshot(Bookmark snapshot) {
        return check(snapshot);
    }

    @Override
    public Bookmark open(List<Table> tables, @Nullable Bookmark resume) {
        if (resume == null) {
            // A run that was killed during set-up may have left a slot whose position was never stored.
            release();
            // The slot decodes with the catalog as it was, so the publication has to be the older of the two.
            publication.create();
        } else {
            Problem.stopAtAny(check(resume));
        }
        List<Relation> leaves = tables.stream()
                .flatMap(table -> layout(table).leaves().stream())
                .toList();
        if (publication.publish(leaves, resume != null)) {
            // Their changes since that snapshot are not in the log.
            spare.discard();
        }
        keeper.keep(name);
        String origin = catalog.get("identify the log", checks::origin);
        if (resume != null) {
            return new Bookmark(origin, resume.position());
        }
        ExportedSnapshot snapshot = slot.create();
        spare.keep(snapshot);
        return new Bookmark(origin, snapshot.position().toString());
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
                applied == null ? 0 : Wal.end(connection).offset());
    }

    @Override
    public ChangeStream follow(Position from, Map<Table, Interest> tables) {
        spare.discard();
        SameHistory history = new SameHistory((Lsn) from, slot::confirmed);
        ChangeStream stream = slot.tap(tap -> stream(tap, history, tables));
        // The server silently starts at the slot's position if that is later. Now that the slot is ours, it cannot
        // move.
        List<Problem> problems = catalog.get("check the slot", connection -> checks.slotProblems(connection, from));
        if (!problems.isEmpty()) {
            stream.close();
            throw ReplicationException.stop(problems);
        }
        return stream;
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
        LiveCatalog live = new LiveCatalog(catalog);
        WalStream stream = new WalStream(
                server, tap, name, binary, new PgoutputDecoder(new Relations(tables, this::layout, live), from), live);
        try {
            return fetcher == null
                    ? stream
                    : ComputingStream.around(stream, catalog, tables.keySet(), this::layout, fetcher);
        } catch (ReplicationException e) {
            stream.close();
            throw e;
        }
    }

    private Layout layout(Table table) {
        return requireNonNull(layouts.get(table), "the table is from another source");
    }

    @Override
    public Position end() {
        return catalog.get("find the end of the log", Wal::sentEnd);
    }

    @Override
    public Backlog backlog(@Nullable Position applied) {
        return slot.backlog(applied);
    }

    @Override
    public String fileOf(Position position) {
        return catalog.get("name a file of the log", connection -> Wal.fileOf(connection, position));
    }

    @Override
    public boolean release() {
        boolean hadSlot = slot.drop();
        return publication.drop() || hadSlot;
    }
}
