package millrace.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import millrace.testkit.TestDatabase;

/** Writes the same few rows of one database without end. Each write but a flip stamps its row with a number of its own. */
final class Scribbler implements AutoCloseable {
    static final String COLUMNS = "(id int PRIMARY KEY, stamp bigint NOT NULL, flip int NOT NULL, tag int UNIQUE)";
    private static final int ROWS = 5;

    private final List<String> tables;
    private final Stamps stamps;
    private final Random random;
    private final CompletableFuture<Void> writing;
    private volatile boolean stopped;

    /** The stamps that were committed at any database, and those that a later write had read before it replaced them. */
    record Stamps(AtomicLong next, Set<Long> written, Set<Long> replaced) {
        Stamps() {
            this(new AtomicLong(1_000_000), ConcurrentHashMap.newKeySet(), ConcurrentHashMap.newKeySet());
        }
    }

    Scribbler(TestDatabase database, List<String> tables, Stamps stamps, long seed) {
        this.tables = tables;
        this.stamps = stamps;
        this.random = new Random(seed);
        this.writing = CompletableFuture.runAsync(() -> write(database), work -> new Thread(work).start());
    }

    private void write(TestDatabase database) {
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            while (!stopped) {
                List<Long> written = new ArrayList<>();
                List<Long> replaced = new ArrayList<>();
                try {
                    for (int left = 1 + random.nextInt(2); left > 0; left--) {
                        change(statement, written, replaced);
                    }
                    connection.commit();
                    stamps.written().addAll(written);
                    stamps.replaced().addAll(replaced);
                } catch (SQLException e) {
                    // A value that is taken, or a deadlock.
                    assertThat(e.getSQLState()).as("%s", e).matches("(23|40).*");
                    connection.rollback();
                }
                LockSupport.parkNanos(Duration.ofMillis(random.nextInt(random.nextInt(20) == 0 ? 600 : 30))
                        .toNanos());
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private void change(Statement statement, List<Long> written, List<Long> replaced) throws SQLException {
        String table = tables.get(random.nextInt(tables.size()));
        int id = random.nextInt(ROWS);
        String where = " WHERE id = " + id;
        String tag = random.nextBoolean() ? "NULL" : String.valueOf(random.nextInt(ROWS));
        long stamp = stamps.next().incrementAndGet();
        long old;
        try (ResultSet row = statement.executeQuery("SELECT stamp FROM " + table + where + " FOR UPDATE")) {
            old = row.next() ? row.getLong(1) : 0;
        }
        int choice = random.nextInt(10);
        if (old != 0 && choice < 2) {
            statement.execute("UPDATE " + table + " SET flip = 1 - flip" + where);
            statement.execute("UPDATE " + table + " SET flip = 1 - flip" + where);
            return;
        }
        String update = "UPDATE " + table + " SET stamp = " + stamp;
        boolean deletes = old != 0 && choice == 2;
        statement.execute(
                old == 0
                        ? "INSERT INTO " + table + " VALUES (" + id + ", " + stamp + ", 0, " + tag + ")"
                        : switch (choice) {
                            case 2 -> "DELETE FROM " + table + where;
                            case 3 -> update + ", id = " + random.nextInt(ROWS) + where;
                            case 4, 5 -> update + ", tag = " + tag + where;
                            default -> update + where;
                        });
        replaced.add(old);
        if (!deletes) {
            written.add(stamp);
        }
    }

    @Override
    public void close() {
        stopped = true;
        writing.join();
    }
}
