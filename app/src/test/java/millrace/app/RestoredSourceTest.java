package millrace.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import millrace.testkit.Breadth;
import millrace.testkit.Engine;
import millrace.testkit.Product;
import millrace.testkit.TestDatabase;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Sources that lose transactions in ways which the stored position alone does not show. */
class RestoredSourceTest {
    private static final String[] ONCE = {"run", "r.yaml", "--once"};
    private static final String ELSEWHERE = "INSERT INTO other SELECT generate_series(1, %d)";

    @ParameterizedTest
    @CsvSource({"POSTGRESQL, false", "MARIADB, false", "MARIADB, true"})
    @Breadth.OnlyWithAll
    void stopsIfOnlyATablesLoadHasWhatWasLost(Engine engine, boolean promotes, @TempDir Path folder) {
        try (Site site = Site.of(engine);
                TestDatabase target = engine.target();
                Product product = new Product(folder, site.address(), target.address())) {
            TestDatabase source = site.database();
            source.sql("CREATE TABLE items (id int PRIMARY KEY)");
            product.must(ONCE);
            product.must("pause", "r.yaml");
            AtomicInteger rows = new AtomicInteger();
            Runnable insert = () -> source.sql("INSERT INTO items VALUES (" + rows.incrementAndGet() + ")");
            Runnable load = () -> {
                IntStream.range(0, 50).forEach(turn -> insert.run());
                product.must("refresh", "r.yaml", "items");
            };
            if (promotes) {
                site.server().failOver(load);
                IntStream.range(0, 100).forEach(turn -> insert.run());
            } else {
                Path backup = site.server().backUp();
                load.run();
                site.server().restore(backup);
            }
            product.must("resume", "r.yaml");

            assertThat(product.start(ONCE).awaitExit(1)).contains("refresh FILE --all");
            product.must("refresh", "r.yaml", "--all");
            target.assertEqualTo(source, List.of("items"));
        }
    }

    /** A PostgreSQL source that is restored from a snapshot of its disk keeps its identity, its timeline and its slot. */
    @Test
    void stopsOnceItHasWrittenPastThePosition(@TempDir Path folder) throws IOException {
        try (Site site = Site.of(Engine.POSTGRESQL);
                TestDatabase target = Engine.POSTGRESQL.target()) {
            TestDatabase source = site.database();
            source.sql("CREATE TABLE items (id int PRIMARY KEY); CREATE TABLE other (n int)");
            Files.writeString(
                    folder.resolve("r.yaml"),
                    "source: " + site.address() + "\ntarget: " + target.address() + "\ntables: [items]");
            Runs.IN_PROCESS.awaitExit(folder, ONCE, 0);

            // The copy has a commit that the source has lost; or the source has a new one below the position.
            for (List<String> writes : List.of(
                    List.of("INSERT INTO items VALUES (1)", "SELECT 1"),
                    List.of(ELSEWHERE.formatted(1_000), "INSERT INTO items VALUES (2)"))) {
                Path backup = site.server().backUp();
                source.sql(writes.get(0));
                Runs.IN_PROCESS.awaitExit(folder, ONCE, 0);
                site.server().restore(backup);
                source.sql(writes.get(1));
                source.sql(ELSEWHERE.formatted(20_000));

                for (int run = 0; run < 2; run++) {
                    assertThat(Runs.IN_PROCESS.awaitExit(folder, ONCE, 1))
                            .contains("holds other transactions than the copy has", "millrace refresh");
                }
                Runs.IN_PROCESS.awaitExit(folder, new String[] {"refresh", "r.yaml", "--all"}, 0);
                target.assertEqualTo(source, List.of("items"));
            }
        }
    }
}
