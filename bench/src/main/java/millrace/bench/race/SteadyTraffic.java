package millrace.bench.race;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import millrace.bench.database.Database;

/** Commits one statement again and again on a fixed schedule, which a slow commit delays but does not thin. */
final class SteadyTraffic implements AutoCloseable {
    private final long began = System.nanoTime();
    private final AtomicLong nextTurn = new AtomicLong();
    private final List<CompletableFuture<Void>> clients = new ArrayList<>();
    private final long periodNanos;
    private volatile boolean stopping;

    private SteadyTraffic(Duration period) {
        periodNanos = period.toNanos();
    }

    static SteadyTraffic start(Database database, String sql, Duration period, int connections) {
        SteadyTraffic traffic = new SteadyTraffic(period);
        for (int client = 0; client < connections; client++) {
            traffic.clients.add(
                    CompletableFuture.runAsync(() -> traffic.send(database, sql), task -> new Thread(task).start()));
        }
        return traffic;
    }

    double transactionsPerSecond() {
        return (nextTurn.get() - clients.size()) * 1e9 / (System.nanoTime() - began);
    }

    @Override
    public void close() {
        stopping = true;
        clients.forEach(CompletableFuture::join);
    }

    private void send(Database database, String sql) {
        try (Connection connection = database.connect();
                PreparedStatement statement = connection.prepareStatement(sql)) {
            while (!stopping) {
                long due = began + nextTurn.getAndIncrement() * periodNanos;
                while (due - System.nanoTime() > 0) {
                    LockSupport.parkNanos(due - System.nanoTime());
                }
                statement.execute();
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }
}
