package millrace.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import millrace.sandbox.DatabaseServer;
import millrace.testkit.Breadth;
import millrace.testkit.Engine;
import millrace.testkit.Eventually;
import millrace.testkit.Product;
import millrace.testkit.TestDatabase;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What befalls a two-way replication in service. Each needs servers and processes of its own, so they run only under {@code -Dall}. */
@Breadth.OnlyWithAll
class SyncUpkeepTest {
    private static final String ROWS = "SELECT id, v FROM t ORDER BY id";
    private static final long MOST_KIB = 512 << 10;

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"POSTGRESQL, MARIADB", "MARIADB, POSTGRESQL"})
    void noCommittedRowIsLostWhenEitherServerCrashes(Engine from, Engine to) {
        try (Site hub = Site.of(from);
                Site branch = Site.of(to);
                Product product = setUp(hub, branch, "")) {
            Product.Running running = product.start("run", "r.yaml");
            running.awaitOutput("Following");
            int rows = 0;
            for (Site victim : List.of(hub, branch, hub, branch)) {
                for (int turn = 0; turn < 20; turn++) {
                    insert(hub.database(), rows++ * 100, 100, 10);
                    insert(branch.database(), rows++ * 100, 100, 10);
                    (turn % 2 == 0 ? hub : branch).database().sql("UPDATE t SET v = " + rows + " WHERE id = 1");
                }
                victim.server().crash();
                victim.server().start();
                awaitBoth(hub, branch, "SELECT count(*) FROM t", String.valueOf(rows * 100));
            }
            running.stop();
            product.must("run", "r.yaml", "--once");
            assertThat(branch.database().sql(ROWS)).isEqualTo(hub.database().sql(ROWS));
        }
    }

    @ParameterizedTest
    @CsvSource({"POSTGRESQL, MARIADB, ''", "MARIADB, POSTGRESQL, 'interval: 1s'"})
    void aPauseHoldsBothDirections(Engine from, Engine to, String settings) {
        try (Site hub = Site.of(from);
                Site branch = Site.of(to);
                Product product = setUp(hub, branch, settings)) {
            Product.Running running = product.start("run", "r.yaml");
            insert(hub.database(), 0, 1, 1);
            insert(branch.database(), 1, 1, 1);
            awaitBoth(hub, branch, ROWS, "1|0", "2|0");
            product.must("pause", "r.yaml");
            hub.database().sql("UPDATE t SET v = 1 WHERE id = 1");
            branch.database().sql("UPDATE t SET v = 2");
            product.must("verify", "r.yaml");
            assertThat(hub.database().sql(ROWS)).containsExactly("1|1", "2|0");
            assertThat(branch.database().sql(ROWS)).containsExactly("1|2", "2|2");
            product.must("resume", "r.yaml");
            awaitBoth(hub, branch, ROWS, "1|1", "2|2");
            running.stop();
        }
    }

    @ParameterizedTest
    @CsvSource({"POSTGRESQL, MARIADB"})
    void aGapInTheBranchsLogStopsItUntilAllIsLoadedAgain(Engine from, Engine to) {
        try (Site hub = Site.of(from);
                Site branch = Site.of(to);
                Product product = setUp(hub, branch, "")) {
            insert(branch.database(), 0, 1, 1);
            branch.database().discardLog();
            insert(hub.database(), 1, 1, 1);
            assertThat(product.start("run", "r.yaml", "--once").awaitExit(1)).contains("refresh FILE --all");
            product.must("refresh", "r.yaml", "--all");
            insert(branch.database(), 2, 1, 1);
            product.must("run", "r.yaml", "--once");
            awaitBoth(hub, branch, ROWS, "2|0", "3|0");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "POSTGRESQL, POSTGRESQL, 10",
        "POSTGRESQL, MARIADB, 10",
        "MARIADB, POSTGRESQL, 10",
        "MARIADB, MARIADB, 10",
        "POSTGRESQL, MARIADB, 0",
        "MARIADB, MARIADB, 0"
    })
    void aSideThatLosesItsLatestWritesStopsItUntilAllIsLoadedAgain(Engine from, Engine to, int laterWrites) {
        try (Site hub = Site.of(from);
                Site branch = Site.of(to);
                Product product = setUp(hub, branch, "")) {
            AtomicInteger turns = new AtomicInteger();
            Runnable write = () -> {
                for (Site side : List.of(hub, branch)) {
                    int turn = turns.incrementAndGet();
                    insert(side.database(), turn * 100, 100, 1);
                    side.database().sql("UPDATE t SET v = " + turn + " WHERE id % 100 IN (0, " + (1 + turn % 2) + ")");
                }
            };
            Runnable exchange = () -> {
                write.run();
                product.must("run", "r.yaml", "--once");
                assertThat(branch.database().sql(ROWS)).isEqualTo(hub.database().sql(ROWS));
            };
            Consumer<DatabaseServer> restore = server -> {
                Path backup = server.backUp();
                IntStream.range(0, 3).forEach(turn -> exchange.run());
                server.restore(backup);
            };
            for (Consumer<DatabaseServer> fault : List.of(restore, server -> server.failOver(exchange))) {
                for (Site victim : List.of(hub, branch)) {
                    exchange.run();
                    fault.accept(victim.server());
                    // With enough, its log reaches past the position again.
                    IntStream.range(0, laterWrites).forEach(turn -> write.run());
                    List<String> atHub = hub.database().sql("SELECT id FROM t");
                    assertThat(product.start("run", "r.yaml", "--once").awaitExit(1))
                            .contains("refresh FILE --all");

                    product.must("refresh", "r.yaml", "--all");
                    exchange.run();
                    assertThat(hub.database().sql("SELECT id FROM t")).containsAll(atHub);
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"POSTGRESQL, MARIADB", "MARIADB, POSTGRESQL"})
    void allBranchesEndEqualAfterAnySideIsRestored(Engine usual, Engine odd) {
        try (Site hub = Site.of(usual);
                Site first = Site.of(usual);
                Site second = Site.of(odd);
                Product product = setUp(hub, first, "")) {
            product.write("s.yaml", "source: ${SOURCE}\ntarget: " + second.address() + "\nmode: sync\n");
            List<Site> sides = List.of(hub, first, second);
            AtomicInteger turns = new AtomicInteger();
            Runnable write = () -> sides.forEach(side -> {
                int turn = turns.incrementAndGet();
                insert(side.database(), turn * 100, 100, 1);
                side.database().sql("UPDATE t SET v = " + turn + " WHERE id % 100 = 0");
            });
            Runnable exchange = () -> {
                write.run();
                product.must("run", "r.yaml", "s.yaml", "--once");
                List<String> rows = hub.database().sql(ROWS);
                assertThat(sides)
                        .allSatisfy(
                                side -> assertThat(side.database().sql(ROWS)).isEqualTo(rows));
            };
            product.must("run", "s.yaml", "--once");
            for (Site victim : sides) {
                exchange.run();
                Path backup = victim.server().backUp();
                exchange.run();
                victim.server().restore(backup);
                IntStream.range(0, 3).forEach(turn -> write.run());
                List<String> atHub = hub.database().sql("SELECT id FROM t");

                Map.of("r.yaml", first, "s.yaml", second).forEach((file, branch) -> {
                    if (victim.equals(hub) || victim.equals(branch)) {
                        assertThat(product.start("run", file, "--once").awaitExit(1))
                                .contains("refresh FILE --all");
                        product.must("refresh", file, "--all");
                    }
                });

                exchange.run();
                assertThat(hub.database().sql("SELECT id FROM t")).containsAll(atHub);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"POSTGRESQL, MARIADB"})
    void aRefreshPastAGapThatNoRunHasMetGivesUpNothingUnasked(Engine from, Engine to) {
        try (Site hub = Site.of(from);
                Site branch = Site.of(to);
                Product product = setUp(hub, branch, "")) {
            String warning = "the target's log has a gap";
            insert(branch.database(), 0, 1, 1);
            assertThat(product.must("refresh", "r.yaml", "--all") + product.must("run", "r.yaml", "--once"))
                    .doesNotContain(warning);
            insert(branch.database(), 1, 1, 1);
            branch.database().discardLog();

            assertThat(product.start("refresh", "r.yaml", "--all").awaitExit(1)).contains(warning, "--skip-changes");
            assertThat(branch.database().sql(ROWS)).containsExactly("1|0", "2|0");
            assertThat(product.must("refresh", "r.yaml", "--all", "--skip-changes")
                            + product.must("run", "r.yaml", "--once"))
                    .containsOnlyOnce(warning);

            awaitBoth(hub, branch, ROWS, "1|0");
        }
    }

    @ParameterizedTest
    @CsvSource({"POSTGRESQL, MARIADB"})
    void noCommandTakesASettingOfTheBranchForAGap(Engine from, Engine to) {
        try (Site hub = Site.of(from);
                Site branch = Site.of(to);
                Product product = setUp(hub, branch, "")) {
            insert(branch.database(), 0, 1, 1);
            branch.database().sql("SET GLOBAL binlog_row_metadata = MINIMAL");
            assertThat(product.start("refresh", "r.yaml", "--all").awaitExit(1)).contains("binlog_row_metadata");
            assertThat(product.start("drop", "r.yaml").awaitExit(1)).contains("binlog_row_metadata", "--force");
            branch.database().sql("SET GLOBAL binlog_row_metadata = FULL");

            assertThat(product.must("run", "r.yaml", "--once")).doesNotContainIgnoringCase("load");

            awaitBoth(hub, branch, ROWS, "1|0");
        }
    }

    @ParameterizedTest
    @CsvSource({"MARIADB, POSTGRESQL"})
    void aRefreshTakesNoSettingOfTheHubForAGap(Engine from, Engine to) {
        try (Site hub = Site.of(from);
                Site branch = Site.of(to);
                Product product = setUp(hub, branch, "")) {
            insert(branch.database(), 0, 1, 1);
            hub.database().sql("RENAME TABLE t TO archive");
            hub.database().sql("CREATE TABLE t LIKE archive");
            hub.database().sql("SET GLOBAL binlog_row_metadata = MINIMAL");
            assertThat(product.start("refresh", "r.yaml", "--all").awaitExit(1)).contains("binlog_row_metadata");
            hub.database().sql("SET GLOBAL binlog_row_metadata = FULL");

            assertThat(product.start("run", "r.yaml", "--once").awaitExit(1))
                    .contains("another table has taken its name");
            assertThat(hub.database().sql(ROWS)).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource({"POSTGRESQL, POSTGRESQL"})
    void aGlobalScriptMayDecideAndMayNotRewrite(Engine from, Engine to) {
        try (Site hub = Site.of(from);
                Site branch = Site.of(to);
                Product product = setUp(hub, branch, "conflicts: script\n")) {
            insert(hub.database(), 0, 1, 1);
            branch.database().sql("INSERT INTO t VALUES (1, 7, '')");
            String masking =
                    Path.of("../examples/Masking.java").toAbsolutePath().toString();
            assertThat(product.start("run", "r.yaml", "--once", "--global-script", masking)
                            .awaitExit(1))
                    .contains("could make the two sides");
            product.write("Hooks.java", """
                    import millrace.api.*;

                    public class Hooks implements ReplicationScript {
                        @Override public void onConflict(Conflict conflict) {
                            conflict.resolve(conflict.target());
                        }
                    }
                    """);
            product.must("run", "r.yaml", "--once", "--global-script", "Hooks.java");
            awaitBoth(hub, branch, ROWS, "1|7");
        }
    }

    /** Each side has one transaction of 600 MB, and then as much again in small ones. */
    @ParameterizedTest
    @CsvSource({"POSTGRESQL, POSTGRESQL"})
    void backlogsLargerThanMemoryCross(Engine from, Engine to) throws IOException {
        try (Site hub = Site.of(from);
                Site branch = Site.of(to);
                Product product = setUp(hub, branch, "")) {
            int rows = 0;
            for (Site side : List.of(hub, branch)) {
                insert(side.database(), rows, 600_000, 1_000);
                rows += 600_000;
                for (int turn = 0; turn < 60; turn++, rows += 10_000) {
                    insert(side.database(), rows, 10_000, 1_000);
                }
                side.database().sql("INSERT INTO t VALUES (0, " + rows + ", '')");
            }
            product.addJavaOption("@" + Path.of("../dist/src/main/options").toAbsolutePath());
            Product.Running running = product.start("run", "r.yaml");
            for (int part = 1; part <= 8; part++) {
                awaitBoth(hub, branch, "SELECT v FROM t WHERE id = " + rows * part / 8, "0");
            }
            awaitBoth(hub, branch, "SELECT v FROM t WHERE id = 0", String.valueOf(rows / 2));
            awaitBoth(hub, branch, "SELECT count(*) FROM t", String.valueOf(rows + 1));
            assertThat(peakKib(running.process())).isLessThan(MOST_KIB);
            running.stop();
        }
    }

    private Product setUp(Site hub, Site branch, String settings) {
        boolean postgres = hub.database().engine() == Engine.POSTGRESQL;
        hub.database()
                .sql("CREATE TABLE t (id int PRIMARY KEY, v int, pad text)"
                        + (postgres ? "; ALTER TABLE t REPLICA IDENTITY FULL" : ""));
        Product product = new Product(folder, hub.address(), branch.address());
        String file = "source: ${SOURCE}\ntarget: ${TARGET}\nmode: sync\n";
        product.write("r.yaml", file);
        product.must("run", "r.yaml", "--once");
        product.write("r.yaml", file + settings);
        return product;
    }

    /** Adds the rows with the keys after this one. */
    private static void insert(TestDatabase side, int after, int count, int width) {
        side.sql("INSERT INTO t SELECT " + after + " + seq, 0, repeat('x', " + width + ") FROM "
                + (side.engine().isMysql() ? "seq_1_to_" + count : "generate_series(1, " + count + ") seq"));
    }

    private static void awaitBoth(Site hub, Site branch, String query, String... rows) {
        for (Site side : List.of(hub, branch)) {
            Eventually.holds(() -> assertThat(side.database().sql(query)).containsExactly(rows));
        }
    }

    private static long peakKib(Process process) throws IOException {
        return Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")).stream()
                .filter(line -> line.startsWith("VmHWM"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                .findFirst()
                .orElseThrow();
    }
}
