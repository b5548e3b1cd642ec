package millrace.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.util.Random;
import java.util.stream.IntStream;
import millrace.testkit.Breadth;
import millrace.testkit.Engine;
import millrace.testkit.Product;
import millrace.testkit.TestDatabase;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Random DDL and writes, while the process is killed, left stopped, and asked for refreshes. The source is the judge. */
class RandomSchemaTest {
    private static final int ROUNDS = Integer.getInteger("rounds", 4);

    @ParameterizedTest
    @CsvSource({
        "POSTGRESQL, POSTGRESQL, 1",
        "MARIADB, POSTGRESQL, 2",
        "MARIADB, MARIADB, 3",
        "POSTGRESQL, SQLITE, 4",
        "MYSQL, MYSQL, 5"
    })
    void theCopyEndsEqual(Engine from, Engine to, long seed, @TempDir Path folder) throws InterruptedException {
        assumeTrue(Breadth.ALL_ROUTES || to == Engine.POSTGRESQL || to == Engine.MYSQL);
        Random random = new Random(seed + Long.getLong("seed", 0));
        RandomSchema schema = new RandomSchema(random, from == Engine.POSTGRESQL);
        try (TestDatabase source = from.source();
                TestDatabase target = to.target();
                TestDatabase.Script session = source.session();
                Product product = new Product(folder, source.address(), target.address())) {
            IntStream.range(0, 3).forEach(unused -> session.run(schema.create()));
            product.must("run", "r.yaml", "--once");
            for (int round = 0; round < ROUNDS; round++) {
                work(session, schema, random, 0);
                Product.Running running = product.start("run", "r.yaml");
                running.awaitOutput(random.nextBoolean() ? "Following" : " ");
                Product.Running refreshing = product.start("refresh", "r.yaml", schema.anyTable());
                work(session, schema, random, random.nextInt(40));
                running.assertAlive();
                running.kill();
                refreshing.kill();
                if (round % 4 == 3 || round == ROUNDS - 1) {
                    String output = product.must("run", "r.yaml", "--once");
                    for (String table : schema.tables()) {
                        assertThat(target.sql(schema.everything(table)))
                                .as("%s in round %d, after:%n%s%s", table, round, running.output(), output)
                                .containsExactlyInAnyOrderElementsOf(source.sql(schema.everything(table)));
                    }
                }
            }
            assertThat(product.must("verify", "r.yaml")).contains("equal");
            assertThat(product.must("status", "r.yaml", "--json"))
                    .doesNotContainPattern("\"compensated\":\\{[^}]*[1-9]");
        }
    }

    private static void work(TestDatabase.Script session, RandomSchema schema, Random random, int millisBetween)
            throws InterruptedException {
        for (int statements = 0; statements < 80; statements++) {
            session.run(random.nextInt(25) == 0 ? schema.alter() : schema.write());
            Thread.sleep(millisBetween);
        }
    }
}
