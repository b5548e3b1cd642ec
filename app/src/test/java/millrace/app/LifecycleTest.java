package millrace.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import millrace.api.connector.Address;
import millrace.testkit.Eventually;
import millrace.testkit.Postgres;
import millrace.testkit.Product;
import millrace.testkit.TestDatabase;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What needs more than a case can say: several processes, a small heap, or a server of its own. */
class LifecycleTest {
    private static final String ITEMS =
            "CREATE TABLE items (id int PRIMARY KEY, note text); INSERT INTO items VALUES (1, 'a')";
    private static final String COUNT = "SELECT count(*) FROM items";

    @TempDir
    Path folder;

    private final TestDatabase source = Postgres.NEWEST.source();
    private final TestDatabase target = Postgres.NEWEST.target();
    private Product product;

    @BeforeEach
    void prepare() {
        source.sql(ITEMS);
        product = new Product(folder, source.address(), target.address());
    }

    @AfterEach
    void close() {
        product.close();
        source.close();
    }

    @Test
    void aSecondProcessStandsByAndTakesOver() {
        Product.Running first = product.start("run", "r.yaml");
        first.awaitOutput("Following");
        Product.Running second = product.start("run", "r.yaml");
        second.awaitOutput("Standing by");
        source.sql("INSERT INTO items VALUES (2, 'b')");
        product.must("run", "r.yaml", "--once");
        assertThat(target.sql(COUNT)).containsExactly("2");
        assertThat(product.must("status", "r.yaml", "--json")).contains("\"state\":\"running\"", "\"inserts\":1");
        assertThat(second.output()).doesNotContain("Following");

        assertThat(first.stop()).contains("Applied 1 change,");
        source.sql("INSERT INTO items VALUES (3, 'c')");
        Eventually.gives(target, COUNT, "3");
        assertThat(second.stop()).contains("Applied 1 change,");
    }

    @Test
    void sigtermEndsARunWhoseTargetIsBlocked() {
        Product.Running running = product.start("run", "r.yaml");
        running.awaitOutput("Following");
        try (TestDatabase.Script blocker = target.session()) {
            blocker.run("BEGIN; LOCK items");
            source.sql("INSERT INTO items VALUES (2, 'b')");
            Eventually.gives(target, "SELECT count(*) FROM pg_locks WHERE NOT granted", "1");
            assertThat(running.stop()).contains("Stopped");
        }
        product.must("run", "r.yaml", "--once");
        target.assertEqualTo(source, List.of());
    }

    @Test
    void aKilledLoadKeepsItsFinishedTablesAndHandsEachOverExactly() {
        source.sql("CREATE TABLE ticks (n int); ALTER TABLE ticks REPLICA IDENTITY FULL; INSERT INTO ticks VALUES (1)");
        target.sql("""
                CREATE TABLE ticks (n int);
                CREATE FUNCTION hold() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NULL; END';
                CREATE TRIGGER hold AFTER INSERT ON ticks EXECUTE FUNCTION hold();
                ALTER TABLE ticks ENABLE ALWAYS TRIGGER hold
                """);
        try (TestDatabase.Script blocker = target.session()) {
            blocker.run("SELECT pg_advisory_lock(1)");
            Product.Running loading = product.start("run", "r.yaml");
            Eventually.gives(target, "SELECT phase FROM millrace.tables ORDER BY source_table", "FOLLOWING", "LOADING");
            assertThat(product.must("status", "r.yaml")).containsPattern("State +loading");
            loading.kill();
        }
        target.sql("INSERT INTO ticks VALUES (1)");
        source.sql("INSERT INTO ticks VALUES (2); INSERT INTO items VALUES (2, 'b')");
        assertThat(product.must("run", "r.yaml", "--once")).contains("Loaded 2 rows into 1 table", "Applied 1 change,");
        target.assertEqualTo(source, List.of());
    }

    @Test
    void aTableAndATransactionLargerThanTheHeapStreamThrough() {
        String large = "INSERT INTO items SELECT n, repeat(md5(n::text), 50) FROM generate_series(%d, %d) n";
        product.addJavaOption("-Xmx96m");
        source.sql(large.formatted(2, 100_000));
        product.must("run", "r.yaml", "--once");
        target.sql("INSERT INTO items VALUES (190000, 'in the way')");
        source.sql(large.formatted(100_001, 200_000));
        assertThat(product.must("run", "r.yaml", "--once")).contains("Compensated 1 insert");
        target.assertEqualTo(source, List.of());
        assertThat(target.sql("SELECT count(DISTINCT xmin::text) > 1 FROM items WHERE id <= 100000"))
                .as("loaded in parts")
                .containsExactly("t");
    }

    @Test
    void initPrintsAFileThatRunsAndHoldsNoPassword() {
        source.sql("CREATE TABLE \"odd: #name\" (n int)");
        String file = product.must("init", source.address(), target.address());
        String password = Address.parse(source.address()).password();
        assertThat(file).contains("${SOURCE_PASSWORD}", "REPLICA IDENTITY FULL").doesNotContain(password);
        product.write("shop.yaml", file.replace("# tables:", "tables:").replaceAll("(?m)^#(   \"?public)", "$1"));
        product.environment().putAll(Map.of("SOURCE_PASSWORD", password, "TARGET_PASSWORD", "unused"));
        assertThat(product.must("check", "shop.yaml", "--fix")).contains("Ready to replicate 2 tables");
        product.must("run", "shop.yaml", "--once");
        target.assertEqualTo(source, List.of());
    }

    @Test
    void aFolderRunsEachOfItsFilesAndOneThatStopsLeavesTheOthers() throws IOException {
        TestDatabase other = Postgres.NEWEST.target();
        other.sql(ITEMS);
        Files.createDirectory(folder.resolve("all"));
        product.address("OTHER", other.address());
        product.write("all/good.yaml", "source: ${SOURCE}\ntarget: ${TARGET}\n");
        product.write("all/bad.yml", "source: ${SOURCE}\ntarget: ${OTHER}\n");
        product.write("all/notes.txt", "not a replication");

        assertThat(product.start("run", "all", "--once").awaitExit(1))
                .contains("[bad] error: public.items", "[good] Loaded 1 row");
        target.assertEqualTo(source, List.of());
        assertThat(product.start("run", "all", "all/good.yaml").awaitExit(2)).contains("are both the replication good");
    }

    @Test
    void twoTargetsWithOneNameGetTwoSlots() {
        TestDatabase other = Postgres.NEWEST.target();
        for (int round = 2; round <= 3; round++) {
            source.sql("INSERT INTO items VALUES (" + round + ")");
            for (TestDatabase each : List.of(target, other)) {
                product.must("run", source.address(), each.address(), "--once");
                each.assertEqualTo(source, List.of());
            }
        }
    }

    @Test
    void theDemoProvesItsCopyEqual() {
        assertThat(product.must("demo", "--seconds", "2")).contains("balance", "The copy is equal to the shop.");
    }

    @Test
    void theDemoStaysWithItsConsoleUntilStopped() {
        Product.Running demo = product.start("demo", "--seconds", "0", "--stay");
        ConsoleClient console = ConsoleClient.of(demo);
        Eventually.holds(() ->
                assertThat(console.get("/api/replications/1").body()).containsPattern("\"changes_per_second\":[1-9]"));
        assertThat(demo.stop()).contains("The copy is equal to the shop.").doesNotContain("warning", "error");
    }
}
