package millrace.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import millrace.sandbox.PgBouncer;
import millrace.sandbox.PostgresServer;
import millrace.testkit.Breadth;
import millrace.testkit.Eventually;
import millrace.testkit.Postgres;
import millrace.testkit.Product;
import millrace.testkit.TestDatabase;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Poolers, standbys, older versions, and time-outs that take long to strike. */
@Breadth.OnlyWithAll
class PostgresSurroundingsTest {
    private static final String ITEMS =
            "CREATE TABLE items (id int PRIMARY KEY, config regconfig); INSERT INTO items VALUES (1)";

    @TempDir
    Path folder;

    @Test
    void refusesAPoolerThatSharesSessionsAndOutlastsARestartBehindOneThatDoesNot() {
        try (PostgresServer server = Postgres.NEWEST.start(Map.of("fsync", "off"));
                PgBouncer sharing = new PgBouncer(server, "transaction");
                PgBouncer keeping = new PgBouncer(server, "session");
                TestDatabase source = Postgres.NEWEST.source()) {
            TestDatabase target = Postgres.database(server);
            source.sql(ITEMS);
            try (Product product = new Product(folder, source.address(), sharing.address(target.name()))) {
                assertThat(product.start("run", "r.yaml", "--once").awaitExit(1))
                        .contains("pooler");

                product.address("TARGET", keeping.address(target.name()));
                Product.Running running = product.start("run", "r.yaml");
                running.awaitOutput("Following");
                server.stop();
                running.awaitOutput("Trying again in 0.8 s");
                server.start();
                source.sql("INSERT INTO items VALUES (2)");
                Eventually.holds(() -> target.assertEqualTo(source, List.of()));
            }
        }
    }

    @Test
    void findsThePrimaryAmongSeveralHosts() {
        try (PostgresServer standby = Postgres.NEWEST.start(Map.of("fsync", "off"));
                PostgresServer primary = Postgres.NEWEST.start(Map.of("fsync", "off"));
                TestDatabase source = Postgres.NEWEST.source()) {
            standby.writeFile("pg_hba.conf", "host all all 127.0.0.1/32 trust\n");
            standby.stop();
            standby.writeFile("standby.signal", "");
            standby.start();
            source.sql(ITEMS);
            String both = primary.address("postgres").replace("@", "@127.0.0.1:" + standby.port() + ",");
            try (Product product = new Product(folder, source.address(), both)) {
                assertThat(product.must("run", "r.yaml", "--once")).contains("Loaded 1 row");
            }
        }
    }

    @Test
    void aPausedRunKeepsItsSlotFromCountingAsIdle() {
        try (PostgresServer server =
                        Postgres.NEWEST.start(Map.of("idle_replication_slot_timeout", "8s", "fsync", "off"));
                TestDatabase target = Postgres.NEWEST.target()) {
            TestDatabase source = Postgres.database(server);
            source.sql(ITEMS);
            try (Product product = new Product(folder, source.address(), target.address())) {
                product.start("run", "r.yaml").awaitOutput("Following");
                product.must("pause", "r.yaml");
                source.sql("INSERT INTO items VALUES (2); SELECT pg_sleep(10); CHECKPOINT");
                assertThat(source.sql("SELECT invalidation_reason FROM pg_replication_slots"))
                        .containsExactly("NULL");
                product.must("resume", "r.yaml");
                Eventually.holds(() -> target.assertEqualTo(source, List.of()));
            }
        }
    }

    /** The larger backlog fills the queue, so the log is no longer read. */
    @ParameterizedTest
    @ValueSource(ints = {0, 400_000})
    void aTargetThatIsLockedDoesNotHoldUpTheSourcesShutdown(int backlog) {
        try (PostgresServer server = Postgres.NEWEST.start(Map.of("fsync", "off"));
                TestDatabase target = Postgres.NEWEST.target()) {
            TestDatabase source = Postgres.database(server);
            source.sql(ITEMS);
            try (Product product = new Product(folder, source.address(), target.address())) {
                product.start("run", "r.yaml").awaitOutput("Following");
                try (TestDatabase.Script locking = target.session()) {
                    locking.run("BEGIN; LOCK items");
                    source.sql("INSERT INTO items VALUES (2)");
                    Eventually.gives(
                            target,
                            "SELECT count(*) FROM pg_locks WHERE relation = 'items'::regclass AND NOT granted",
                            "1");
                    for (int first = 10; first < backlog; first += 2_000) {
                        source.sql("INSERT INTO items SELECT generate_series(%d, %d)".formatted(first, first + 1_999));
                    }
                    server.stop();
                }
                server.start();
                source.sql("INSERT INTO items VALUES (3)");
                Eventually.holds(() -> target.assertEqualTo(source, List.of()));
            }
        }
    }

    /** The lock keeps the server from printing the value, as passing over a huge rewrite would keep it busy. */
    @Test
    void waitsForAServerThatIsTooBusyToAnswer() {
        try (TestDatabase source = Postgres.OLDEST.source();
                TestDatabase target = Postgres.OLDEST.target();
                Product product = new Product(folder, source.address(), target.address())) {
            source.sql(ITEMS);
            Product.Running running = product.start("run", "r.yaml");
            running.awaitOutput("Following");
            try (TestDatabase.Script locking = source.session()) {
                locking.run("BEGIN; LOCK pg_ts_config");
                source.sql("INSERT INTO items SELECT 2, typlen::oid FROM pg_type WHERE typname = 'int4';"
                        + " SELECT pg_sleep(68)");
            }
            Eventually.holds(() -> target.assertEqualTo(source, List.of()));
            assertThat(running.output()).doesNotContain("Trying again");
        }
    }

    @Test
    void stopsAtAnInfiniteIntervalThatTheTargetWouldTakeForAFiniteOne() {
        try (TestDatabase source = Postgres.NEWEST.source();
                TestDatabase target = Postgres.OLDEST.target();
                Product product = new Product(folder, source.address(), target.address())) {
            source.sql("CREATE TABLE terms (id int PRIMARY KEY, one interval, many interval[]);"
                    + " INSERT INTO terms VALUES (1, '1 day', '{2 days}'), (2, 'infinity', NULL)");
            assertThat(product.start("run", "r.yaml", "--once").awaitExit(1)).contains("(id)=(2)", "column one");
            source.sql("DELETE FROM terms WHERE id = 2");
            product.must("run", "r.yaml", "--once");
            target.assertEqualTo(source, List.of());
            source.sql("UPDATE terms SET many = '{1 day,-infinity}'");
            assertThat(product.start("run", "r.yaml", "--once").awaitExit(1))
                    .contains("(id)=(1)", "column many", "infinite interval");
        }
    }
}
