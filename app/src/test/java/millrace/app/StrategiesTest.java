package millrace.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.OutputStream;
import java.io.PrintStream;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import millrace.api.connector.ReplicationException;
import millrace.api.target.Target;
import millrace.app.console.Console;
import millrace.app.file.Place;
import millrace.app.file.ReplicationSpec;
import millrace.engine.Replication;
import millrace.engine.connect.Endpoints;
import millrace.engine.plan.Strategy;
import millrace.engine.setup.Settings;
import millrace.engine.write.ApplySettings;
import millrace.testkit.Postgres;
import millrace.testkit.TestDatabase;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Random transactions go to one target for each strategy. The serial one runs undisturbed. Each of the others dies at
 * every commit, or at every second or third, and has to end in the same state. {@code -Dseed} chooses other histories.
 */
class StrategiesTest {
    private static final int KEYS = 40;
    private static final int THRESHOLD = 90;

    private final PrintStream nowhere = new PrintStream(OutputStream.nullOutputStream(), true, UTF_8);
    private final TestDatabase source = Postgres.NEWEST.source();
    private final TestDatabase reference = Postgres.NEWEST.target();
    private final Map<Strategy, TestDatabase> targets = new EnumMap<>(Strategy.class);
    private int deathsInsideAUnit;

    @AfterEach
    void close() {
        source.close();
    }

    @ParameterizedTest
    @CsvSource({"1, false", "2, true"})
    void everyStrategyEndsAsSerialDoes(long seed, boolean drifts) {
        Random random = new Random(seed + Long.getLong("seed", 0));
        RandomStatements.create(source);
        source.sql(RandomStatements.script(random, 200, KEYS));
        Stream.of(Strategy.values()).forEach(strategy -> targets.put(strategy, Postgres.NEWEST.target()));
        for (int commitsInALife = 0; commitsInALife <= 3; commitsInALife++) {
            if (commitsInALife > 0) {
                source.sql(RandomStatements.script(random, 150, KEYS));
            }
            replicate(Strategy.SERIAL, reference, Integer.MAX_VALUE);
            for (Strategy strategy : Strategy.values()) {
                replicate(strategy, targets.get(strategy), commitsInALife == 0 ? Integer.MAX_VALUE : commitsInALife);
                assertSame(strategy, drifts);
            }
            if (drifts) {
                String drift = RandomStatements.drift(source, random.nextInt(5), KEYS);
                reference.sql(drift);
                targets.values().forEach(target -> target.sql(drift));
            }
        }
        if (!drifts) {
            reference.assertEqualTo(source, List.of());
            assertThat(deathsInsideAUnit).isPositive();
        }
    }

    private void assertSame(Strategy strategy, boolean drifts) {
        TestDatabase target = targets.get(strategy);
        String rows = source.tables().stream()
                .map(table -> "SELECT '" + table + "', to_jsonb(r) - 'body', md5(body) FROM " + table + " r")
                .collect(joining(" UNION ALL "));
        assertThat(target.sql(rows)).as("%s", strategy).containsExactlyInAnyOrderElementsOf(reference.sql(rows));
        String counts = "SELECT source_table, inserts, updates, deletes"
                + (drifts ? "" : ", compensated_inserts + compensated_updates + compensated_deletes")
                + " FROM millrace.counts ORDER BY 1";
        assertThat(target.sql(counts)).as("%s", strategy).isEqualTo(reference.sql(counts));
    }

    private void replicate(Strategy strategy, TestDatabase target, int commitsInALife) {
        ReplicationSpec spec = ReplicationSpec.between(
                Place.parse(source.address(), "source"), Place.parse(target.address(), "target"));
        Settings settings = spec.settings()
                .with(new ApplySettings(strategy, 3, THRESHOLD, 2, 1_000, ApplySettings.DEFAULT.unitBytes()));
        while (true) {
            Mortal mortal = new Mortal(commitsInALife);
            Endpoints ends = new Endpoints(
                    spec.endpoints().source(),
                    spec.endpoints().textSource(),
                    () -> mortal.watch(Target.class, spec.endpoints().target().get()));
            try {
                assertThat(new Replication(ends, settings, new Console(nowhere, nowhere, false)).run(true))
                        .isTrue();
                return;
            } catch (ReplicationException e) {
                assertThat(e).as("%s", strategy).hasMessage(Mortal.DEATH);
                deathsInsideAUnit +=
                        target.sql("SELECT 1 FROM millrace.marks LIMIT 1").size();
            }
        }
    }
}
