package millrace.app;

import static millrace.app.Campaign.Fault.CRASH;
import static millrace.app.Campaign.Fault.CUT;
import static millrace.app.Campaign.Fault.FREEZE;
import static millrace.app.Campaign.Fault.HALF_OPEN;
import static millrace.app.Campaign.Fault.KILL;
import static millrace.app.Campaign.Fault.PROMOTE;
import static millrace.app.Campaign.Fault.RESTORE;
import static millrace.app.Campaign.Fault.SECOND_PROCESS;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import millrace.app.Campaign.Fault;
import millrace.engine.plan.Strategy;
import millrace.testkit.Engine;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A short slice of the fault campaign, or with {@code -Dfaults} that many over every scenario. {@code -Dseed} chooses others. */
class CampaignTest {
    private static final long SEED = Long.getLong("seed", 1);
    private static final Integer FAULTS = Integer.getInteger("faults");

    record Scenario(String name, Engine source, int largest, Consumer<Rig> layout) {
        @Override
        public String toString() {
            return source + " " + name;
        }
    }

    /** The scenarios of the short slice, each with its faults. */
    private static final Map<String, List<Fault>> SLICE = Map.of(
            "POSTGRESQL POSTGRESQL NET_EFFECT", List.of(KILL, SECOND_PROCESS, CRASH, CUT, FREEZE, HALF_OPEN, PROMOTE),
            "POSTGRESQL POSTGRESQL PARALLEL_BY_HASH", List.of(KILL, CRASH),
            "MARIADB MARIADB PARALLEL_BY_HASH", List.of(KILL, CRASH, CUT),
            "MARIADB POSTGRESQL NET_EFFECT", List.of(SECOND_PROCESS, RESTORE),
            "MYSQL MYSQL NET_EFFECT", List.of(KILL, CRASH, CUT),
            "POSTGRESQL SQLITE NET_EFFECT", List.of(KILL, SECOND_PROCESS),
            "POSTGRESQL DUCKDB NET_EFFECT", List.of(KILL),
            "POSTGRESQL fan-out", List.of(KILL, CRASH));

    static List<Scenario> scenarios() {
        List<Scenario> all = new ArrayList<>();
        List<Engine> engines =
                Stream.of(Engine.values()).filter(Engine::isAvailable).toList();
        List<Engine> logging = engines.stream()
                .filter(engine -> engine == Engine.POSTGRESQL || engine.isMysql())
                .toList();
        for (Engine from : logging) {
            for (Engine to : engines) {
                int largest = from == Engine.MYSQL || to == Engine.H2 || to == Engine.DERBY ? 2_000 : 10_000;
                for (Strategy strategy : Strategy.values()) {
                    all.add(new Scenario(to + " " + strategy.name(), from, largest, rig -> rig.direct(to, strategy)));
                }
            }
            logging.forEach(branch -> all.add(new Scenario(branch + " sync", from, 2_000, rig -> rig.sync(branch))));
            all.add(new Scenario("interval", from, 2_000, rig -> rig.inCycles(false)));
            all.add(new Scenario("refresh", from, 2_000, rig -> rig.inCycles(true)));
            all.add(new Scenario("fan-out", from, 2_000, Rig::fanOut));
            all.add(new Scenario("tiers", from, 2_000, Rig::tiers));
            all.add(new Scenario("kafka", from, 2_000, Rig::throughKafka));
        }
        Pattern wanted = Pattern.compile(System.getProperty("cases", ""));
        return all.stream()
                .filter(scenario -> wanted.matcher(scenario.toString()).find())
                .filter(scenario -> FAULTS != null || SLICE.containsKey(scenario.toString()))
                .toList();
    }

    @ParameterizedTest(allowZeroInvocations = true)
    @MethodSource("scenarios")
    void everyCopyBalancesThroughoutAndEndsEqual(Scenario scenario, @TempDir Path folder) {
        List<Fault> kinds = FAULTS == null ? SLICE.get(scenario.toString()) : List.of(Fault.values());
        int count = FAULTS == null
                ? kinds.size()
                : -Math.floorDiv(-FAULTS, scenarios().size());
        long seed = SEED + scenario.toString().hashCode();
        try (Rig rig = new Rig(folder, scenario.source(), seed, scenario.largest())) {
            scenario.layout().accept(rig);
            Campaign campaign = new Campaign(rig, seed, FAULTS != null);
            campaign.load();
            System.out.println(scenario + ": " + campaign.inflict(kinds, count));
        }
    }

    /** The trigger drops the position from each commit that does not wait for the disk, so a kill repeats those. */
    @Test
    void failsIfThePositionIsNotWrittenWithItsRows(@TempDir Path folder) {
        try (Rig rig = new Rig(folder, Engine.POSTGRESQL, SEED, 1)) {
            rig.direct(Engine.POSTGRESQL, Strategy.NET_EFFECT);
            Campaign campaign = new Campaign(rig, SEED, false);
            campaign.load();
            rig.copies.get(0).database().sql("""
                    CREATE FUNCTION forget() RETURNS trigger LANGUAGE plpgsql
                      AS 'BEGIN NEW.log_position = OLD.log_position; RETURN NEW; END';
                    CREATE TRIGGER forget BEFORE UPDATE ON millrace.replications FOR EACH ROW
                      WHEN (current_setting('synchronous_commit') = 'off') EXECUTE FUNCTION forget();
                    ALTER TABLE millrace.replications ENABLE ALWAYS TRIGGER forget;
                    """);

            assertThatThrownBy(() -> campaign.inflict(List.of(KILL), 20)).hasMessageContaining("is off by");
        }
    }
}
