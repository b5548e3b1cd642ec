package millrace.engine.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import millrace.api.data.Event;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.data.Truncation;
import millrace.api.target.Step;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OverlapTest {
    @ParameterizedTest
    @CsvSource({"true, false", "true, true", "false, false"})
    void earlyRowsMayBeWrittenAtAnyPointOfTheUnitAhead(boolean keyed, boolean unique) {
        int headStarts = 0;
        for (int seed = 0; seed < 4_000; seed++) {
            RandomTable table = new RandomTable(new Random(seed), keyed, unique);
            Map<Table, TableRules> rules = table.rules(true);
            table.write(60);
            List<List<Integer>> target = table.beginUnit();
            table.write(1 + table.random.nextInt(12));
            List<Event> ahead = List.copyOf(table.events);
            table.beginUnit();
            table.write(1 + table.random.nextInt(6));
            if (Stream.concat(ahead.stream(), table.events.stream()).anyMatch(Truncation.class::isInstance)) {
                continue;
            }
            ChangeCounter counter = new ChangeCounter();
            ahead.forEach(event -> counter.add((RowChange) event));
            Overlap overlap = Overlap.of(rules, ahead, counter.tallies(), plan(rules, table.events));
            headStarts += overlap.early().isEmpty() ? 0 : 1;

            List<Step> steps = new ArrayList<>(plan(rules, ahead));
            steps.addAll(table.random.nextInt(steps.size() + 1), overlap.early());
            steps.addAll(overlap.late());
            for (Step step : steps) {
                table.play(step, target, "seed " + seed);
            }
            assertThat(target).as("seed %d", seed).containsExactlyInAnyOrderElementsOf(table.rows);
        }
        assertThat(headStarts).isGreaterThan(keyed && !unique ? 1_000 : 10);
    }

    private static List<Step> plan(Map<Table, TableRules> rules, List<Event> events) {
        return RandomTable.plan(Strategy.NET_EFFECT.planner(rules), events);
    }
}
