package millrace.engine.plan;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import millrace.api.data.Event;
import millrace.api.data.Operation;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.target.Step;
import millrace.api.target.Step.Batch;
import millrace.api.target.Tally;

/**
 * Divides a unit's plan into shares of about equal size, any of which can be committed without the others.
 *
 * <p>Changes that could meet stay together: those to one key or to keys that may be spelled in two ways, those to a table whose other unique values may pass from
 * row to row, those that look for rows in a multiset, and all to tables whose foreign keys the target enforces. So a
 * share that was not committed can be applied later in source order, whatever the others have done. A table is divided
 * only if the balance needs it, since two connections in one table compete for its pages. For the same reason, inserts
 * that cannot meet are divided into runs: keys that grow would otherwise bring all connections to the same page.
 */
public final class Division {
    /** How far above an even share a connection may go, to keep a table whole. */
    private static final double SLACK = 1.05;

    private static final int RUN_PIECES = 256;

    private final Map<Table, TableRules> rules;
    private final List<Event> events;
    private final List<Batch> batches;
    private final Map<Table, Tally> changes;
    private final List<Share> shares;
    private final Loads loads;
    private final Map<Table, Long> weights = new LinkedHashMap<>();
    private final Map<Table, Share> whole = new HashMap<>();
    private final Map<Table, KeyBuckets> divided = new LinkedHashMap<>();

    /** How many of a table's inserts, one after another, each connection takes. */
    private final Map<Table, int[]> runs = new HashMap<>();

    /** The unit holds no truncation. {@code changes} counts its events. */
    public Division(
            Map<Table, TableRules> rules,
            List<Event> events,
            Map<Table, Tally> changes,
            List<Step> plan,
            int connections) {
        this.rules = rules;
        this.events = events;
        this.batches = plan.stream().map(Batch.class::cast).toList();
        this.changes = changes;
        this.shares = Stream.generate(Share::new).limit(connections).toList();
        this.loads = new Loads(connections);
    }

    /** The first share is always there. The others are those that have work to do. */
    public List<Share> shares(boolean byKey) {
        batches.forEach(batch ->
                weights.merge(batch.table(), cost(batch) * batch.changes().size(), Long::sum));
        changes.keySet().forEach(table -> weights.putIfAbsent(table, 0L));
        placeTables(byKey);
        if (!divided.isEmpty()) {
            placeKeys();
            recordDividedChanges();
        }
        whole.forEach(this::recordAllChanges);
        batches.forEach(this::handOut);
        return Stream.concat(
                        shares.stream().limit(1),
                        shares.stream().skip(1).filter(share -> !share.steps().isEmpty()))
                .toList();
    }

    private void placeTables(boolean byKey) {
        List<List<Table>> inseparable = new ArrayList<>();
        List<Table> linked = new ArrayList<>();
        List<Table> divisible = new ArrayList<>();
        for (Table table : weights.keySet()) {
            if (rules(table).linked) {
                linked.add(table);
            } else if (byKey && isDivisible(table)) {
                divisible.add(table);
            } else {
                inseparable.add(List.of(table));
            }
        }
        inseparable.add(linked);
        inseparable.sort(Comparator.comparingLong(tables -> -weight(tables)));
        inseparable.forEach(this::placeWhole);
        double limit = weight(weights.keySet()) * SLACK / shares.size();
        divisible.sort(Comparator.comparingLong(table -> -weight(List.of(table))));
        for (Table table : divisible) {
            if (loads.least() + weight(List.of(table)) <= limit) {
                placeWhole(List.of(table));
            } else if (onlyGrows(table) && !rules(table).keyMayRepeat) {
                placeRuns(table);
            } else {
                divided.put(table, new KeyBuckets(rules(table)));
            }
        }
    }

    private boolean isDivisible(Table table) {
        return onlyGrows(table) || rules(table).meetsOnlyByKey();
    }

    private boolean onlyGrows(Table table) {
        return requireNonNull(changes.get(table)).hasOnlyInserts();
    }

    private void placeRuns(Table table) {
        int[] lengths = new int[shares.size()];
        int left = Math.toIntExact(requireNonNull(changes.get(table)).inserts());
        for (int piece = left / RUN_PIECES + 1; left > 0; left -= piece) {
            int rows = Math.min(piece, left);
            lengths[loads.addToLightest(rows)] += rows;
        }
        runs.put(table, lengths);
    }

    private void placeWhole(List<Table> tables) {
        Share share = shares.get(loads.addToLightest(weight(tables)));
        tables.forEach(table -> whole.put(table, share));
    }

    private void placeKeys() {
        for (Event event : events) {
            RowChange change = (RowChange) event;
            KeyBuckets buckets = divided.get(change.table());
            if (buckets != null) {
                buckets.tieIfMoved(change);
            }
        }
        for (Batch batch : batches) {
            KeyBuckets buckets = divided.get(batch.table());
            if (buckets != null) {
                batch.changes().forEach(change -> buckets.weigh(change, cost(batch)));
            }
        }
        divided.values().forEach(buckets -> buckets.assign(loads));
    }

    private void recordDividedChanges() {
        List<ChangeCounter> counters =
                Stream.generate(ChangeCounter::new).limit(shares.size()).toList();
        Map<Table, int[]> nextNumbers = new HashMap<>();
        for (Event event : events) {
            RowChange change = (RowChange) event;
            KeyBuckets buckets = divided.get(change.table());
            if (buckets != null) {
                int connection = buckets.connectionOf(change);
                counters.get(connection).add(change);
                numbers(shares.get(connection), change.table())
                        .set(nextNumbers.computeIfAbsent(change.table(), unused -> new int[1])[0]++);
            }
        }
        for (int connection = 0; connection < shares.size(); connection++) {
            shares.get(connection).changes().putAll(counters.get(connection).tallies());
        }
    }

    private void recordAllChanges(Table table, Share share) {
        Tally tally = requireNonNull(changes.get(table));
        share.changes().put(table, tally);
        numbers(share, table).set(0, Math.toIntExact(tally.total()));
    }

    private void handOut(Batch batch) {
        KeyBuckets buckets = divided.get(batch.table());
        int[] lengths = runs.get(batch.table());
        if (buckets != null) {
            handOutKeys(batch, buckets);
        } else if (lengths != null) {
            handOutRuns(batch, lengths);
        } else {
            requireNonNull(whole.get(batch.table())).steps().add(batch);
        }
    }

    /** A table that only grows has one batch, which is in source order. */
    private void handOutRuns(Batch batch, int[] lengths) {
        for (int connection = 0, first = 0; connection < lengths.length; first += lengths[connection++]) {
            int end = first + lengths[connection];
            if (end > first) {
                Share share = shares.get(connection);
                share.steps().add(batch.with(batch.changes().subList(first, end)));
                share.changes().put(batch.table(), Tally.of(Operation.INSERT, end - first));
                numbers(share, batch.table()).set(first, end);
            }
        }
    }

    private void handOutKeys(Batch batch, KeyBuckets buckets) {
        List<List<RowChange>> parts = Stream.<List<RowChange>>generate(ArrayList::new)
                .limit(shares.size())
                .toList();
        for (RowChange change : batch.changes()) {
            parts.get(buckets.connectionOf(change)).add(change);
        }
        for (int connection = 0; connection < shares.size(); connection++) {
            if (!parts.get(connection).isEmpty()) {
                shares.get(connection).steps().add(batch.with(parts.get(connection)));
            }
        }
    }

    /** What one of its rows costs the target, roughly. An insert has no row to find. */
    private static long cost(Batch batch) {
        return batch.action() == Step.Action.INSERT ? 1 : 4;
    }

    private static BitSet numbers(Share share, Table table) {
        return share.numbers().computeIfAbsent(table.name(), unused -> new BitSet());
    }

    private long weight(Collection<Table> tables) {
        return tables.stream()
                .mapToLong(table -> requireNonNull(weights.get(table)))
                .sum();
    }

    private TableRules rules(Table table) {
        return requireNonNull(rules.get(table));
    }
}
