package millrace.mysql.snapshot;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Predicate;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Position;
import millrace.api.data.Row;
import millrace.api.data.Table;
import millrace.api.source.Snapshot;
import millrace.api.source.StillLog;
import millrace.mysql.binlog.BinlogPosition;
import millrace.mysql.binlog.Head;
import millrace.mysql.session.Server;
import millrace.mysql.session.Sight;
import millrace.sql.OpenConnections;
import millrace.sql.SourceLink;
import millrace.sql.Sql;
import org.jspecify.annotations.Nullable;

/** Reads InnoDB's tables under snapshots, by ranges of their keys. Other tables are locked until they have been read. */
public final class MysqlSnapshot implements Snapshot {
    private static final long SMALLEST_PART_BYTES = 32 << 20;
    private static final String COLUMNS =
            "SELECT column_name FROM information_schema.columns WHERE table_schema = database() AND BINARY table_name = ? AND table_name = ? ORDER BY ordinal_position";

    private static final String SIZES =
            "SELECT table_name, coalesce(table_rows, 0), coalesce(data_length, 0) FROM information_schema.tables WHERE table_schema = database()";

    private record Size(long rows, long bytes) {}

    private record Range(Table table, String condition, long estimatedRows, boolean holdsWriters) implements Part {}

    private final Server server;
    private final SourceLink catalog;
    private final List<Connection> opened = new ArrayList<>();
    private final Map<String, Size> sizes = new HashMap<>();
    private final Queue<Connection> idle = new ConcurrentLinkedQueue<>();
    private final Position position;

    /** A place before the snapshot at which no XA transaction was prepared that was still so when it was taken. */
    private final @Nullable BinlogPosition before;

    /** The tables with no snapshot that are yet to be read, and the connection that has them locked and reads them. */
    private final Set<Table> locked;

    private final SourceLink locker;

    public MysqlSnapshot(
            Server server, SourceLink catalog, List<Table> tables, Predicate<Table> hasSnapshots, int readers) {
        this.server = server;
        this.catalog = catalog;
        this.locked =
                new HashSet<>(tables.stream().filter(hasSnapshots.negate()).toList());
        this.locker = new SourceLink(this::open, server::translate);
        this.before = catalog.get("take a snapshot", control -> new Head(server, control).beforePrepared());
        Views views = catalog.get("take a snapshot", control -> {
            Sql.each(control, SIZES, row -> sizes.put(row.getString(1), new Size(row.getLong(2), row.getLong(3))));
            return Views.take(server, control, openSome(readers), names(tables), this::lock);
        });
        idle.addAll(views.connections());
        position = catalog.get("take a snapshot", control -> new Head(server, control).dated(views.position()));
    }

    /** With no log to agree on, it is one connection's transaction. It locks nothing, so only InnoDB's tables stand at one moment. */
    public MysqlSnapshot(Server server, SourceLink catalog) {
        this.server = server;
        this.catalog = catalog;
        this.locked = new HashSet<>();
        this.locker = catalog;
        this.before = null;
        this.position = StillLog.Always.NOW;
        idle.add(catalog.get("take a snapshot", control -> {
            Connection connection = open();
            Sql.execute(connection, Views.BEGIN);
            return connection;
        }));
    }

    private List<Connection> openSome(int readers) throws SQLException {
        List<Connection> connections = new ArrayList<>(List.of(open()));
        try {
            while (connections.size() < readers) {
                connections.add(open());
            }
        } catch (SQLException e) {
            // The server has no room for more. Those that it gave will do.
        }
        return connections;
    }

    private Connection open() throws SQLException {
        Connection connection = RowQuery.connect(server);
        opened.add(connection);
        return connection;
    }

    private void lock() {
        if (!locked.isEmpty()) {
            locker.get("lock the tables that have no snapshots", connection -> {
                Sql.execute(connection, "SET lock_wait_timeout = 1");
                Views.lock(connection, names(locked));
                return true;
            });
        }
    }

    @Override
    public Position position() {
        return position;
    }

    /** Its position, with where to read from for the rows of XA transactions that commit after it. */
    public BinlogPosition branchPoint() {
        return ((BinlogPosition) position).rereading(before);
    }

    /** The first and the last range are open, so it does not matter that the bounds are from outside the snapshot. */
    @Override
    public List<Part> split(Table table, int atMost) {
        Size size = sizes.getOrDefault(table.name().name(), new Size(0, 0));
        long count = Math.min(atMost, size.bytes() / SMALLEST_PART_BYTES);
        List<String> bounds = count < 2 || isLocked(table)
                ? List.of()
                : catalog.get(
                        "measure " + table,
                        control -> Sight.asListed(
                                control, open -> KeyRanges.bounds(open, table, size.rows(), (int) count)));
        List<Part> parts = new ArrayList<>();
        for (int part = 0; part <= bounds.size(); part++) {
            parts.add(new Range(
                    table, KeyRanges.between(table, bounds, part), size.rows() / (bounds.size() + 1), isLocked(table)));
        }
        return parts;
    }

    @Override
    public PartReader reader() {
        Connection connection = idle.poll();
        if (connection == null) {
            throw ReplicationException.retry("the snapshot has no more connections");
        }
        return new PartReader() {
            @Override
            public boolean read(Part part, Consumer<Row> rows) {
                try {
                    return part.holdsWriters()
                            ? readLocked((Range) part, rows)
                            : readRange(connection, (Range) part, rows);
                } catch (SQLException e) {
                    throw server.translate(e, "read " + part.table());
                }
            }

            @Override
            public void close() {
                idle.add(connection);
            }
        };
    }

    /** Any other connection would queue behind the first write that waits for the lock. */
    private boolean readLocked(Range range, Consumer<Row> rows) {
        return locker.get("read " + range.table(), connection -> {
            boolean whole = readRange(connection, range, rows);
            if (release(range.table())) {
                Sql.execute(connection, "UNLOCK TABLES");
            }
            return whole;
        });
    }

    private synchronized boolean isLocked(Table table) {
        return locked.contains(table);
    }

    /** Returns true if it was the last. */
    private synchronized boolean release(Table table) {
        locked.remove(table);
        return locked.isEmpty();
    }

    /** The query finds columns by the names that they have now, and from then on its transaction keeps DDL away. */
    private static boolean readRange(Connection connection, Range range, Consumer<Row> rows) throws SQLException {
        String name = range.table().name().name();
        return new RowQuery(range.table()).scan(connection, range.condition(), rows)
                && Sql.list(connection, COLUMNS, row -> row.getString(1), name, name)
                        .equals(range.table().columnNames());
    }

    @Override
    public void close() {
        opened.forEach(connection -> OpenConnections.end(connection, !idle.contains(connection)));
    }

    private static List<String> names(Collection<Table> tables) {
        return tables.stream().map(table -> table.name().name()).toList();
    }
}
