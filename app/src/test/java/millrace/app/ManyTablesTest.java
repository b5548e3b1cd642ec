package millrace.app;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import millrace.sandbox.PostgresServer;
import millrace.testkit.Breadth;
import millrace.testkit.Postgres;
import millrace.testkit.Product;
import millrace.testkit.TestDatabase;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** More tables than the target can lock in one transaction, or than the heap can describe. */
class ManyTablesTest {
    private static final Map<String, String> FEW_LOCKS = Map.of(
            "max_locks_per_transaction", "10",
            "max_connections", "12",
            "max_wal_senders", "0",
            "wal_level", "minimal",
            "max_replication_slots", "0",
            "fsync", "off");

    @TempDir
    Path folder;

    @Test
    @Breadth.OnlyWithAll
    void unitsNarrowUntilTheyFitAndOneTransactionThatCannotStops() {
        try (PostgresServer server = Postgres.NEWEST.start(FEW_LOCKS)) {
            TestDatabase source = Postgres.NEWEST.source();
            TestDatabase target = Postgres.database(server);
            source.sql(inEachTable(
                    "CREATE TABLE t# (id int PRIMARY KEY, n int); INSERT INTO t# VALUES (1, 0);"
                            + "CREATE INDEX ON t# (n);".repeat(8),
                    "COMMIT;"));
            try (Product product = new Product(folder, source.address(), target.address())) {
                product.must("run", "r.yaml", "--once");
                source.sql(inEachTable("UPDATE t# SET n = 1", "COMMIT;"));
                assertThat(product.must("run", "r.yaml", "--once")).contains("a unit of work closes at");
                target.assertEqualTo(source, List.of());

                source.sql(inEachTable("UPDATE t# SET n = 2", ""));
                assertThat(product.start("run", "r.yaml", "--once").awaitExit(1))
                        .containsPattern("error: .*\\n.*max_locks_per_transaction");

                product.must("drop", "r.yaml");
                product.write("r.yaml", "source: ${SOURCE}\ntarget: ${TARGET}\nload: replace\n");
                product.must("run", "r.yaml", "--once");
                target.assertEqualTo(source, List.of());
            }
        }
    }

    @Test
    @Breadth.OnlyWithAll
    void moreColumnsThanTheHeapHoldsAreRefused() {
        TestDatabase source = Postgres.NEWEST.source();
        source.sql(inEachTable(
                IntStream.range(0, 50).mapToObj(n -> "c" + n + " int").collect(joining(", ", "CREATE TABLE t# (", ")")),
                ""));
        try (Product product =
                new Product(folder, source.address(), Postgres.NEWEST.target().address())) {
            product.addJavaOption("-Xmx48m");
            assertThat(product.start("run", "r.yaml").awaitExit(1)).contains("300 tables with 15,000 columns", "-Xmx");
        }
    }

    private static String inEachTable(String statements, String then) {
        return "DO $$ BEGIN FOR n IN 1..300 LOOP EXECUTE replace('%s', '#', n::text); %s END LOOP; END $$"
                .formatted(statements, then);
    }
}
