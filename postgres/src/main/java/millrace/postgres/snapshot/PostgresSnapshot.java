package millrace.postgres.snapshot;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Position;
import millrace.api.data.Row;
import millrace.api.data.Table;
import millrace.api.source.Snapshot;
import millrace.postgres.capture.ExportedSnapshot;
import millrace.postgres.catalog.Layout;
import millrace.postgres.catalog.Relation;
import millrace.postgres.session.CopyOutRows;
import millrace.postgres.session.Quote;
import millrace.postgres.session.Server;
import millrace.postgres.session.SharedConnection;
import millrace.postgres.session.SqlStates;
import millrace.postgres.values.RowQuery;
import millrace.sql.OpenConnections;
import millrace.sql.Sql;
import org.jspecify.annotations.Nullable;

/** Reads tables under an exported snapshot, by ranges of pages, which needs no key and no index. */
final class PostgresSnapshot implements Snapshot, ExportedSnapshot.Holder {
    private static final long SMALLEST_PART_BYTES = 32 << 20;

    /** With no statistics, a row's width is guessed. */
    private static final String SIZES = """
            SELECT oid, bytes, bytes / page,
              CASE WHEN relpages > 0 AND reltuples >= 0 THEN reltuples / relpages * (bytes / page) ELSE bytes / 128 END::int8
            FROM pg_class, coalesce(pg_relation_size(oid), 0) bytes, CAST(current_setting('block_size') AS int) page
            WHERE oid = ANY (?::int8[]::oid[])
            """;

    /** The catalog row is seen as of the snapshot, and the function answers as of now. */
    private static final String UNCHANGED =
            "SELECT relfilenode = pg_relation_filenode(oid) AND oid = to_regclass(?) FROM pg_class WHERE oid = ?::int8::oid";

    private record Size(long bytes, long pages, long rows) {}

    /** Null for {@code leaf} stands for a partitioned table that has no partition. */
    private record Pages(Table table, @Nullable Relation leaf, String range, long estimatedRows) implements Part {}

    private final Server server;
    private volatile ExportedSnapshot exported;
    private final Function<Table, Layout> layouts;
    private final Map<Long, Size> sizes = new HashMap<>();

    PostgresSnapshot(
            Server server,
            SharedConnection catalog,
            ExportedSnapshot exported,
            List<Table> tables,
            Function<Table, Layout> layouts) {
        this.server = server;
        this.exported = exported;
        this.layouts = layouts;
        long[] leaves = tables.stream()
                .flatMap(table -> layouts.apply(table).leaves().stream())
                .mapToLong(Relation::oid)
                .toArray();
        catalog.get(
                        "measure the tables",
                        connection -> Sql.list(
                                connection,
                                SIZES,
                                row -> Map.entry(
                                        row.getLong(1), new Size(row.getLong(2), row.getLong(3), row.getLong(4))),
                                leaves))
                .forEach(size -> sizes.put(size.getKey(), size.getValue()));
    }

    @Override
    public Position position() {
        return exported.position();
    }

    @Override
    public ExportedSnapshot giveUpSlot() throws SQLException {
        ExportedSnapshot withSlot = exported;
        exported = withSlot.exportedAgain(server);
        return withSlot;
    }

    @Override
    public List<Part> split(Table table, int atMost) {
        List<Part> parts = new ArrayList<>();
        for (Relation leaf : layouts.apply(table).leaves()) {
            Size size = sizes.getOrDefault(leaf.oid(), new Size(0, 0, 0));
            long count = Math.max(1, Math.min(atMost, size.bytes() / SMALLEST_PART_BYTES));
            for (long part = 0; part < count; part++) {
                String from = part == 0 ? "true" : "ctid >= '(" + size.pages() * part / count + ",0)'";
                String to = part == count - 1 ? "true" : "ctid < '(" + size.pages() * (part + 1) / count + ",0)'";
                parts.add(new Pages(table, leaf, from + " AND " + to, size.rows() / count));
            }
        }
        return parts.isEmpty() ? List.of(new Pages(table, null, "", 0)) : parts;
    }

    @Override
    public PartReader reader() {
        try {
            Connection connection = server.connect();
            Sql.execute(connection, "SET max_parallel_workers_per_gather = 0; SET synchronize_seqscans = off");
            return new PartReader() {
                @Override
                public boolean read(Part part, Consumer<Row> rows) {
                    try {
                        return readPages(connection, (Pages) part, rows);
                    } catch (SQLException e) {
                        if (Set.of(SqlStates.UNDEFINED_TABLE, SqlStates.UNDEFINED_COLUMN)
                                .contains(e.getSQLState())) {
                            throw ReplicationException.changed(part.table().name());
                        }
                        throw server.translateReading(e, "read " + part.table());
                    }
                }

                @Override
                public void close() {
                    OpenConnections.end(connection, false);
                }
            };
        } catch (SQLException e) {
            throw server.translate(e, "connect");
        }
    }

    /** Each part has a transaction of its own, so that the application's DDL waits for one part at most. */
    private boolean readPages(Connection connection, Pages pages, Consumer<Row> rows) throws SQLException {
        Relation leaf = pages.leaf();
        if (leaf == null) {
            return true;
        }
        Sql.execute(
                connection,
                "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET TRANSACTION SNAPSHOT "
                        + Quote.literal(exported.name()) + "; SELECT FROM " + leaf.rows() + " LIMIT 0");
        Layout layout = layouts.apply(pages.table());
        boolean unchanged = Sql.holds(connection, UNCHANGED, Quote.name(leaf.name()), leaf.oid())
                && layout.stillHolds(connection, leaf);
        if (unchanged) {
            CopyOutRows.read(
                    connection,
                    "SELECT " + RowQuery.cells(pages.table()) + " FROM " + leaf.rows() + " WHERE " + pages.range(),
                    rows);
        }
        Sql.execute(connection, "COMMIT");
        // The query found its columns by the names that they have now, whatever the snapshot says.
        return unchanged && layout.stillHolds(connection, leaf);
    }

    @Override
    public void close() {
        OpenConnections.end(exported.holder(), false);
    }
}
