package millrace.engine.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import millrace.api.data.Event;
import millrace.api.data.Operation;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.data.Transaction;
import millrace.api.data.Truncation;
import millrace.api.target.Step;
import millrace.api.target.Tally;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DivisionTest {
    private static final int CONNECTIONS = 3;

    @ParameterizedTest
    @CsvSource({"true, false, false", "true, false, true", "true, true, true", "false, false, true"})
    void anySharesMayBeCommittedAndTheRestAppliedLaterInSourceOrder(
            boolean keyed, boolean unique, boolean replaceable) {
        int divided = 0;
        for (int seed = 0; seed < 500; seed++) {
            RandomTable table = new RandomTable(new Random(seed), keyed, unique);
            table.write(100);
            List<List<Integer>> before = table.beginUnit();
            table.write(40);
            if (table.events.stream().anyMatch(Truncation.class::isInstance)) {
                continue;
            }
            Map<Table, TableRules> rules = table.rules(replaceable);
            List<Share> shares = divide(rules, table.events);
            divided += shares.size() > 1 ? 1 : 0;
            assertThat(shares.stream()
                            .flatMap(share -> share.changes().values().stream())
                            .mapToLong(Tally::total)
                            .sum())
                    .isEqualTo(table.events.size());

            for (int committed = 0; committed < 1 << shares.size(); committed++) {
                List<Step> steps = new ArrayList<>();
                BitSet marked = new BitSet();
                for (int share : BitSet.valueOf(new long[] {committed}).stream().toArray()) {
                    steps.addAll(shares.get(share).steps());
                    shares.get(share).numbers().values().forEach(marked::or);
                }
                List<Event> rest = IntStream.range(0, table.events.size())
                        .filter(number -> !marked.get(number))
                        .mapToObj(table.events::get)
                        .toList();
                steps.addAll(RandomTable.plan(new SourceOrder(rules), rest));

                List<List<Integer>> target = new ArrayList<>(before);
                for (Step step : steps) {
                    table.play(step, target, "seed " + seed);
                }
                assertThat(target).as("seed %d", seed).containsExactlyInAnyOrderElementsOf(table.rows);
            }
        }
        assertThat(divided > 100).as("most units are divided").isEqualTo(keyed && !unique);
    }

    @Test
    void oneBusyTableIsSharedEvenly() {
        RandomTable table = new RandomTable(new Random(1), true, false);
        IntStream.range(0, 9_000)
                .forEach(key -> table.events.add(new RowChange(
                        table.table, Operation.UPDATE, null, RandomTable.row(key, 0, 0), Transaction.NONE)));

        assertThat(divide(table.rules(true), table.events))
                .hasSize(CONNECTIONS)
                .allSatisfy(share ->
                        assertThat(share.changes().get(table.table).total()).isBetween(2_900L, 3_100L));
    }

    @ParameterizedTest
    @CsvSource({"true, 17", "true, 9001", "false, 700"})
    void insertsAreSharedInRunsThatTheMarksDescribe(boolean keyed, int rows) {
        RandomTable table = new RandomTable(new Random(1), keyed, false);
        IntStream.range(0, rows)
                .forEach(key -> table.events.add(new RowChange(
                        table.table, Operation.INSERT, null, RandomTable.row(key, 0, 0), Transaction.NONE)));

        List<Event> inTurn = new ArrayList<>();
        for (Share share : divide(table.rules(true), table.events)) {
            List<RowChange> run = ((Step.Batch) share.steps().get(0)).changes();
            assertThat(run.size()).isCloseTo(rows / CONNECTIONS, within(rows / 100 + 1));
            assertThat(share.changes().get(table.table).inserts()).isEqualTo(run.size());
            assertThat(share.numbers().get(table.table.name()).stream().mapToObj(table.events::get))
                    .containsExactlyElementsOf(run);
            inTurn.addAll(run);
        }
        assertThat(inTurn).isEqualTo(table.events);
    }

    private static List<Share> divide(Map<Table, TableRules> rules, List<Event> events) {
        ChangeCounter counter = new ChangeCounter();
        events.forEach(event -> counter.add((RowChange) event));
        List<Step> plan = RandomTable.plan(Strategy.PARALLEL_BY_HASH.planner(rules), events);
        return new Division(rules, events, counter.tallies(), plan, CONNECTIONS).shares(true);
    }
}
