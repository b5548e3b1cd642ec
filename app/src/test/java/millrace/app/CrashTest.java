package millrace.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import millrace.engine.plan.Strategy;
import millrace.testkit.Engine;
import millrace.testkit.Eventually;
import millrace.testkit.Product;
import millrace.testkit.TestDatabase;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A bank keeps moving money while processes are killed, servers crash and links are cut. The copy has to balance whenever
 * it is looked at, and to end equal. {@code -Dseed} and {@code -Dfaults} choose another campaign.
 */
class CrashTest {
    private enum Fault {
        KILL,
        KILL_WITH_STANDBY,
        CRASH_SOURCE,
        CRASH_TARGET,
        CUT_SOURCE,
        CUT_TARGET
    }

    private final long seed = Long.getLong("seed", 1);

    /** The parallel strategies do not promise a reader whole transactions, and Derby's readers have no snapshot. */
    private boolean wholeTransactions;

    @ParameterizedTest
    @CsvSource({
        "POSTGRESQL, POSTGRESQL, NET_EFFECT, 6, 45000",
        "POSTGRESQL, POSTGRESQL, PARALLEL_BY_HASH, 6, 45000",
        "MARIADB, MARIADB, PARALLEL_BY_HASH, 6, 45000",
        "MARIADB, POSTGRESQL, NET_EFFECT, 6, 45000",
        "POSTGRESQL, MARIADB, NET_EFFECT, 6, 45000",
        "MYSQL, MYSQL, NET_EFFECT, 6, 2000",
        "POSTGRESQL, SQLITE, NET_EFFECT, 4, 45000",
        "POSTGRESQL, DUCKDB, NET_EFFECT, 3, 45000",
        "POSTGRESQL, H2, NET_EFFECT, 2, 2000",
        "POSTGRESQL, DERBY, NET_EFFECT, 2, 2000"
    })
    void theCopyAlwaysBalancesAndEndsEqual(
            Engine from, Engine to, Strategy strategy, int usualFaults, int largest, @TempDir Path folder)
            throws Exception {
        assumeTrue(Pattern.compile(System.getProperty("cases", ""))
                .matcher(from + " " + to)
                .find());
        assumeTrue(Breadth.ALL_ROUTES || (to != Engine.H2 && to != Engine.DERBY));
        wholeTransactions = !strategy.isParallel() && to != Engine.DERBY;
        // Small units have a backlog go on two connections, where the target allows that.
        String threshold = from == to ? "" : ", threshold: 60, max-percent-threshold: 100000";
        try (Site atSource = Site.of(from);
                Site atTarget = Site.of(to);
                Product product = new Product(folder, atSource.address(), atTarget.address());
                Bank bank = new Bank(atSource.database(), seed, largest, "")) {
            product.write(
                    "r.yaml", "source: ${SOURCE}\ntarget: ${TARGET}\napply: {strategy: " + strategy + threshold + "}");
            Product.Running loading = product.start("run", "r.yaml");
            loading.awaitOutput("Loading");
            loading.kill();
            product.must("run", "r.yaml", "--once");
            Product.Running running = inflict(Integer.getInteger("faults", usualFaults), product, atSource, atTarget);
            bank.stop();
            product.must("run", "r.yaml", "--once");
            running.stop();
            bank.assertCopiedTo(atTarget.database());
            assertThat(product.must("status", "r.yaml", "--json"))
                    .doesNotContainPattern("\"compensated\":\\{[^}]*[1-9]");
        }
    }

    /** Returns the process that runs after the last fault. */
    private Product.Running inflict(int count, Product product, Site atSource, Site atTarget)
            throws InterruptedException {
        Random random = new Random(seed);
        List<Fault> kinds = Stream.of(Fault.values())
                .filter(fault -> atTarget.isServer() || !fault.name().endsWith("TARGET"))
                .toList();
        List<Fault> faults = new ArrayList<>(IntStream.range(0, count)
                .mapToObj(number -> kinds.get(number % kinds.size()))
                .toList());
        Collections.shuffle(faults, random);
        Product.Running running = product.start("run", "r.yaml");
        for (Fault fault : faults) {
            awaitProgress(atTarget.database(), running);
            Thread.sleep(random.nextInt(1_200));
            running.assertAlive();
            switch (fault) {
                case KILL -> {
                    running.kill();
                    running = product.start("run", "r.yaml");
                }
                case KILL_WITH_STANDBY -> {
                    Product.Running standby = product.start("run", "r.yaml");
                    Thread.sleep(random.nextInt(1_500));
                    running.kill();
                    running = standby;
                }
                case CRASH_SOURCE -> atSource.crashAndStart();
                case CRASH_TARGET -> atTarget.crashAndStart();
                case CUT_SOURCE -> atSource.cut();
                case CUT_TARGET -> atTarget.cut();
            }
            assertThat(imbalance(atTarget.database()))
                    .as("seed %d, after %s", seed, fault)
                    .containsExactly("0");
        }
        awaitProgress(atTarget.database(), running);
        return running;
    }

    private void awaitProgress(TestDatabase target, Product.Running running) {
        String count = "SELECT count(*) FROM ledger";
        List<String> before = target.sql(count);
        List<String> imbalances = new ArrayList<>();
        Eventually.holds(() -> {
            imbalances.addAll(imbalance(target));
            assertThat(target.sql(count))
                    .as("progress after:%n%s", running.output())
                    .isNotEqualTo(before);
        });
        assertThat(imbalances).as("seed %d", seed).containsOnly("0");
    }

    private List<String> imbalance(TestDatabase target) {
        String snapshot = target.engine() == Engine.H2
                ? "SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL SERIALIZABLE; "
                : "";
        return wholeTransactions ? target.sql(snapshot + Bank.IMBALANCE) : List.of("0");
    }
}
