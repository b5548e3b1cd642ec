package millrace.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import millrace.testkit.Engine;
import millrace.testkit.TestDatabase;

/** Keeps moving money at a source. A copy of its two tables balances only if it has whole transactions, each once. */
final class Bank implements AutoCloseable {
    static final String IMBALANCE =
            "SELECT sum(n) FROM (SELECT id * balance AS n FROM accounts UNION ALL SELECT -account * amount FROM ledger) sums";

    private static final String TABLES = """
            CREATE TABLE digits (d int PRIMARY KEY);
            INSERT INTO digits VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);
            CREATE VIEW numbers AS SELECT 1 + a.d + 10 * b.d + 100 * c.d + 1000 * d.d + 10000 * e.d AS n
              FROM digits a, digits b, digits c, digits d, digits e;
            CREATE TABLE accounts (id int PRIMARY KEY, balance bigint NOT NULL);
            INSERT INTO accounts SELECT n, 0 FROM numbers WHERE n <= 200;
            CREATE TABLE ledger (account int, amount int);
            INSERT INTO ledger SELECT 1, 0 FROM numbers WHERE n <= %d;
            """;

    private final TestDatabase source;
    private final CompletableFuture<Void> banking;
    private final Lock counter = new ReentrantLock(true);
    private volatile boolean closed;
    private volatile Instant calmFrom = Instant.MAX;

    /** The ledger has no key, until {@code more} gives it one. Now and then a transaction adds {@code largest} rows to it. */
    Bank(TestDatabase source, long seed, int largest, String more) {
        this.source = source;
        source.sql(TABLES.formatted(2 * largest)
                + (source.engine() == Engine.POSTGRESQL ? "ALTER TABLE ledger REPLICA IDENTITY FULL;" : "")
                + more);
        this.banking =
                CompletableFuture.runAsync(() -> bank(new Random(seed), largest), work -> new Thread(work).start());
    }

    void assertCopiedTo(TestDatabase target) {
        for (String rows : List.of(
                "SELECT id, balance FROM accounts ORDER BY id",
                "SELECT account, count(*), sum(amount) FROM ledger GROUP BY account ORDER BY account")) {
            assertThat(target.sql(rows)).isEqualTo(source.sql(rows));
        }
    }

    /** Writes more log in one transaction than the bank does in many seconds, and leaves it balanced. */
    void transferAtOnce() {
        source.sql(transfer(1, 1, 20_000));
    }

    void transferOnce() {
        source.sql(transfer(1, 1, 1));
    }

    /** Works at full speed for this long, and then at a tenth of it, so that a long wait does not swell the ledger. */
    void rushFor(Duration time) {
        calmFrom = Instant.now().plus(time);
    }

    void holdDuring(Runnable work) {
        counter.lock();
        try {
            work.run();
        } finally {
            counter.unlock();
        }
    }

    void stop() {
        closed = true;
        banking.join();
    }

    @Override
    public void close() {
        stop();
    }

    private static String transfer(int who, int amount, int times) {
        return "BEGIN; UPDATE accounts SET balance = balance + " + amount * times + " WHERE id = " + who
                + "; INSERT INTO ledger (account, amount) SELECT " + who + ", " + amount
                + (times == 1 ? "" : " FROM numbers WHERE n <= " + times) + "; COMMIT";
    }

    private void bank(Random random, int largest) {
        while (!closed) {
            try (TestDatabase.Script session = source.session()) {
                while (!closed) {
                    int times = random.nextInt(1_500) == 0 ? largest : 1;
                    String transfer = transfer(random.nextInt(1, 201), random.nextInt(1, 100), times);
                    holdDuring(() -> session.run(transfer));
                    LockSupport.parkNanos(Duration.ofMillis(Instant.now().isBefore(calmFrom) ? 2 : 25)
                            .toNanos());
                }
            } catch (IllegalStateException e) {
                // The source is down.
                LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
            }
        }
    }
}
