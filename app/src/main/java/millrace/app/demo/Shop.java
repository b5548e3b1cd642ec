package millrace.app.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import millrace.sandbox.PostgresServer;

/** The demo's application: customers who order, pay and cancel, each in one transaction, until it is closed. */
final class Shop {
    static final List<String> TABLES = List.of("customers", "products", "orders", "order_lines");

    private static final Duration BETWEEN_ORDERS = Duration.ofNanos(300_000);

    private final CompletableFuture<Void> trading;
    private volatile boolean closed;

    record Digest(long rows, String md5) {}

    /** As busy as it can be. */
    Shop(PostgresServer server, String database) {
        this(server, database, () -> BETWEEN_ORDERS.toNanos());
    }

    /** One that can stay open for hours, and whose trade comes and goes. */
    static Shop leisurely(PostgresServer server, String database) {
        return new Shop(server, database, () -> (long) (1e9 / (60 + 40 * Math.sin(System.nanoTime() / 6e9))));
    }

    private Shop(PostgresServer server, String database, LongSupplier nanosBetweenOrders) {
        trading = CompletableFuture.runAsync(
                () -> trade(server, database, nanosBetweenOrders), work -> new Thread(work, "shop").start());
    }

    /** Creates the tables and their first rows. */
    static void open(PostgresServer server, String database) throws IOException {
        try (InputStream script = requireNonNull(Shop.class.getResourceAsStream("shop.sql"))) {
            server.execute(database, new String(script.readAllBytes(), UTF_8));
        }
    }

    /** Returns once the last order is committed. */
    void close() {
        closed = true;
        trading.join();
    }

    static long orders(Connection database) throws SQLException {
        return Long.parseLong(query(database, "SELECT count(*) FROM orders").get(0));
    }

    /** Holds in every state that the shop is ever in, so it shows whether the copy ever holds half a transaction. */
    static boolean booksBalance(Connection database) throws SQLException {
        return query(
                        database,
                        "SELECT (SELECT sum(spent) FROM customers) = (SELECT coalesce(sum(amount), 0) FROM order_lines)")
                .get(0)
                .equals("t");
    }

    static Digest digest(Connection database, String table) throws SQLException {
        List<String> row = query(
                database,
                "SELECT count(*), md5(coalesce(string_agg(t::text, '' ORDER BY t::text), '')) FROM " + table + " t");
        return new Digest(Long.parseLong(row.get(0)), row.get(1));
    }

    private void trade(PostgresServer server, String database, LongSupplier nanosBetweenOrders) {
        try (Connection connection = server.connect(database);
                PreparedStatement visit = connection.prepareStatement("SELECT visit()")) {
            while (!closed) {
                visit.execute();
                LockSupport.parkNanos(nanosBetweenOrders.getAsLong());
            }
        } catch (SQLException e) {
            throw new IllegalStateException("the shop failed: " + e.getMessage(), e);
        }
    }

    private static List<String> query(Connection database, String sql) throws SQLException {
        try (Statement statement = database.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            result.next();
            List<String> cells = new ArrayList<>();
            for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                cells.add(result.getString(column));
            }
            return cells;
        }
    }
}
