package millrace.engine.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import millrace.api.data.Bytes;
import millrace.api.data.Column;
import millrace.api.data.Event;
import millrace.api.data.Operation;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.data.Transaction;
import millrace.api.data.Truncation;
import millrace.api.target.Destination;
import millrace.api.target.Mapping;
import millrace.api.target.Step;
import millrace.api.target.Step.Batch;

/**
 * Random histories of a table {@code (key, unique, large)}, and a model of a strict target for it: one that never
 * compensates, sees the state before a batch when it looks for rows, and checks its keys after each row.
 */
final class RandomTable {
    private static final Transaction TRANSACTION = Transaction.NONE;
    private static final int ABSENT = -1;

    final Random random;
    final boolean keyed;
    final boolean unique;
    final int range;
    final Table table;
    final List<List<Integer>> rows = new ArrayList<>();
    final List<Event> events = new ArrayList<>();

    RandomTable(Random random, boolean keyed, boolean unique) {
        this.random = random;
        this.keyed = keyed;
        this.unique = unique;
        this.range = List.of(3, 8, 300).get(random.nextInt(3));
        List<Column> columns = Stream.of("key", "unique", "large")
                .map(name -> new Column(name, null, true, false))
                .toList();
        table = new Table(
                new TableName("s", "t"), true, columns, keyed ? List.of(0) : List.of(), !keyed, "", List.of());
    }

    boolean admits(List<List<Integer>> others, List<Integer> row) {
        return others.stream()
                .noneMatch(other -> (keyed && other.get(0).equals(row.get(0)))
                        || (unique && other.get(1).equals(row.get(1))));
    }

    void write(int tries) {
        for (; tries > 0; tries--) {
            int kind = random.nextInt(100);
            if (kind == 0) {
                rows.clear();
                events.add(new Truncation(List.of(new Truncation.Emptied(table, List.of())), TRANSACTION));
            } else if (kind < 35 || rows.isEmpty()) {
                insert(List.of(random.nextInt(range), random.nextInt(range), random.nextInt(2)));
            } else {
                change(rows.remove(random.nextInt(rows.size())), kind < 55);
            }
        }
    }

    private void insert(List<Integer> row) {
        if (admits(rows, row)) {
            rows.add(row);
            events.add(
                    new RowChange(table, Operation.INSERT, null, row(row.get(0), row.get(1), row.get(2)), TRANSACTION));
        }
    }

    private void change(List<Integer> old, boolean delete) {
        Row before = keyed ? row(old.get(0), ABSENT, ABSENT) : row(old.get(0), old.get(1), old.get(2));
        if (delete) {
            events.add(new RowChange(table, Operation.DELETE, before, null, TRANSACTION));
            return;
        }
        List<Integer> row = old.stream()
                .map(cell -> random.nextInt(3) == 0 ? random.nextInt(range) : cell)
                .toList();
        row = admits(rows, row) ? row : old;
        rows.add(row);
        boolean unsent = keyed && row.get(2).equals(old.get(2)) && random.nextBoolean();
        Row after = row(row.get(0), row.get(1), unsent ? ABSENT : row.get(2));
        events.add(new RowChange(
                table, Operation.UPDATE, keyed && row.get(0).equals(old.get(0)) ? null : before, after, TRANSACTION));
    }

    /** Starts a new unit of work, and returns the rows as they are before it. */
    List<List<Integer>> beginUnit() {
        events.clear();
        return new ArrayList<>(rows);
    }

    Map<Table, TableRules> rules(boolean replaceable) {
        return TableRules.of(List.of(new Destination(
                new Mapping(table, List.of(), Set.of()),
                table.name(),
                "1",
                table.key(),
                unique ? List.of(1) : List.of(),
                Set.of(),
                replaceable
                        ? Set.of(Destination.Trait.EXACT_KEY, Destination.Trait.REPLACEABLE)
                        : Set.of(Destination.Trait.EXACT_KEY))));
    }

    static List<Step> plan(Planner planner, List<Event> events) {
        events.forEach(planner::add);
        return planner.finish();
    }

    void play(Step step, List<List<Integer>> target, String seed) {
        if (!(step instanceof Batch batch)) {
            target.clear();
            return;
        }
        List<List<Integer>> findable = new ArrayList<>(target);
        for (RowChange change : batch.changes()) {
            List<Integer> old = null;
            if (batch.action() != Step.Action.INSERT) {
                List<Integer> wanted = cells(change.identity());
                old = findable.stream()
                        .filter(row -> keyed ? row.get(0).equals(wanted.get(0)) : row.equals(wanted))
                        .findFirst()
                        .orElse(null);
                assertThat(old == null)
                        .as("%s: a missing row in %s", seed, batch.action())
                        .isEqualTo(batch.action().mayFindNothing());
                findable.remove(old);
                target.remove(old);
            }
            if (!batch.action().deletes()) {
                List<Integer> row = cells(change.newRow());
                row = row.get(2) == ABSENT ? List.of(row.get(0), row.get(1), old.get(2)) : row;
                assertThat(admits(target, row))
                        .as("%s: a duplicate in %s", seed, batch.action())
                        .isTrue();
                target.add(row);
            }
        }
    }

    private static List<Integer> cells(Row row) {
        return IntStream.range(0, 3)
                .map(row::cell)
                .mapToObj(
                        cell -> row.length(cell) == Row.ABSENT ? ABSENT : Bytes.readInt(row.bytes(), cell + Row.HEADER))
                .toList();
    }

    static Row row(int... cells) {
        Bytes bytes = new Bytes(0);
        for (int cell : cells) {
            bytes.writeInt(cell == ABSENT ? Row.ABSENT : Integer.BYTES);
            if (cell != ABSENT) {
                bytes.writeInt(cell);
            }
        }
        return new Row(bytes.array(), 0, bytes.size());
    }
}
