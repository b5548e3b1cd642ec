package millrace.app;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import millrace.testkit.Engine;
import millrace.testkit.Eventually;
import millrace.testkit.Product;
import millrace.testkit.TestDatabase;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Stages under load. {@code -Dseed} and {@code -Dfaults} choose another campaign. */
class StagesTest {
    private static final String ROWS = "SELECT count(*) FROM ledger";
    private static final List<String> FILES = List.of("capture.yaml", "tier.yaml", "one.yaml", "two.yaml");
    private static final int SUBSCRIBERS = 50;

    private final long seed = Long.getLong("seed", 1);

    @Test
    void twoTargetsBelowARemoteCcdAlwaysBalanceAndEndEqual(@TempDir Path folder) throws Exception {
        try (TestDatabase source = Engine.POSTGRESQL.source();
                Site stage = Site.of(Engine.POSTGRESQL);
                TestDatabase remote = Engine.MARIADB.target();
                TestDatabase one = Engine.POSTGRESQL.target();
                TestDatabase two = Engine.SQLITE.target();
                Product product = new Product(folder, source.address(), one.address());
                Bank bank = new Bank(source, seed, 2_000, "ALTER TABLE ledger ADD id serial PRIMARY KEY")) {
            String top = "stage:" + stage.address();
            write(product, 0, source.address(), top, "{accounts: {kind: ccd}, ledger: {kind: ccd}}");
            write(product, 1, top, remote.address(), "{accounts: {kind: ccd, condensed: true}, ledger: {kind: ccd}}");
            write(product, 2, "stage:" + remote.address(), one.address(), "[accounts, ledger]");
            write(product, 3, "stage:" + remote.address(), two.address(), "[accounts, ledger]");
            drain(product);
            drain(product);

            Random random = new Random(seed);
            List<Product.Running> running = new ArrayList<>(
                    FILES.stream().map(file -> product.start("run", file)).toList());
            for (int fault = 0; fault < Integer.getInteger("faults", 5); fault++) {
                List.of(one, two).forEach(target -> awaitProgress(target, running));
                Thread.sleep(random.nextInt(700));
                int victim = (int) ((fault + seed) % (FILES.size() + 1));
                if (victim == FILES.size()) {
                    stage.crashAndStart();
                } else {
                    running.get(victim).kill();
                    running.set(victim, product.start("run", FILES.get(victim)));
                }
            }
            bank.stop();
            drain(product);
            running.forEach(Product.Running::stop);
            List.of(one, two).forEach(bank::assertCopiedTo);
            assertThat(product.must("status", "one.yaml", "--json"))
                    .doesNotContainPattern("\"compensated\":\\{[^}]*[1-9]");
            assertThat(remote.sql(ROWS)).as("each change once").isEqualTo(source.sql(ROWS));
            drain(product);
            assertThat(stage.database().sql("SELECT count(*) FROM cd_ledger")).containsExactly("0");
        }
    }

    @Test
    void fiftySubscribersShareOneSlot(@TempDir Path folder) {
        List<TestDatabase> targets =
                Stream.generate(Engine.SQLITE::target).limit(SUBSCRIBERS).toList();
        try (TestDatabase source = Engine.POSTGRESQL.source();
                Product product =
                        new Product(folder, source.address(), targets.get(0).address());
                Bank bank = new Bank(source, seed, 20, "")) {
            product.write(
                    "r.yaml",
                    "source: ${SOURCE}\ntarget:\n"
                            + targets.stream()
                                    .map(target -> "  - " + target.address() + "\n")
                                    .collect(joining()));
            product.must("run", "r.yaml", "--once");
            bank.stop();
            product.must("run", "r.yaml", "--once");
            targets.forEach(bank::assertCopiedTo);
            assertThat(source.sql("SELECT count(*) FROM pg_replication_slots WHERE database = current_database()"))
                    .containsExactly("1");
        } finally {
            targets.forEach(TestDatabase::close);
        }
    }

    @Test
    void aRefreshThatIsStoppedWhileItCatchesUpAsksForNothing(@TempDir Path folder) {
        try (TestDatabase source = Engine.POSTGRESQL.source();
                TestDatabase target = Engine.POSTGRESQL.target();
                Product product = new Product(folder, source.address(), target.address())) {
            source.sql("CREATE TABLE items (id int PRIMARY KEY)");
            write(product, 0, source.address(), target.address(), "{items: {kind: ccd}}");
            product.start("run", FILES.get(0)).awaitOutput("Following");
            try (TestDatabase.Script lock = target.session()) {
                lock.run("BEGIN; LOCK items;");
                source.sql("INSERT INTO items VALUES (1)");
                Product.Running refresh = product.start("refresh", FILES.get(0), "--all");
                refresh.awaitOutput("Waiting for the process");
                refresh.process().destroy();
                assertThat(refresh.awaitExit(1)).contains("Nothing has been asked");
                assertThat(target.sql("SELECT starts_over FROM millrace.replications"))
                        .containsExactly("0");
            }
        }
    }

    private static void write(Product product, int file, String from, String to, String tables) {
        product.write(FILES.get(file), "source: " + from + "\ntarget: " + to + "\ntables: " + tables + "\n");
    }

    private static void drain(Product product) {
        product.must(Stream.concat(Stream.of("run", "--once"), FILES.stream()).toArray(String[]::new));
    }

    private void awaitProgress(TestDatabase target, List<Product.Running> running) {
        List<String> before = target.sql(ROWS);
        List<String> imbalances = new ArrayList<>();
        Eventually.holds(() -> {
            imbalances.addAll(target.sql(Bank.IMBALANCE));
            assertThat(target.sql(ROWS))
                    .as(() -> running.stream().map(Product.Running::output).collect(joining("\n")))
                    .isNotEqualTo(before);
        });
        assertThat(imbalances).as("seed %d", seed).containsOnly("0");
    }
}
