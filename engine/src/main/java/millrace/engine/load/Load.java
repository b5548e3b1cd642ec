package millrace.engine.load;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.source.Snapshot;
import millrace.api.source.Source;
import millrace.api.target.Destination;
import millrace.api.target.Loader;
import millrace.api.target.Ownership;
import millrace.api.target.TableProgress;
import millrace.api.target.TableProgress.Phase;
import millrace.api.target.Target;
import millrace.engine.report.Reporter;
import millrace.engine.report.Words;
import millrace.engine.script.Refreshing;

/**
 * Brings tables from the phases {@code LOADING} and {@code INDEXING}, and those of a {@link Reload}, to {@code FOLLOWING}.
 *
 * <p>A snapshot dies with its process, so a table is the unit of resumption: one that is finished keeps the position of
 * its own snapshot, and one that is not is emptied and read from a new one. The log then skips, for each table, what
 * its snapshot already holds.
 */
public final class Load {

    private static final int PARTS_PER_CONNECTION = 4;

    private final Source source;
    private final Target target;
    private final Ownership ownership;
    private final Reporter reporter;
    private final int connections;
    private final Filling filling;
    private final Map<Table, TableProgress> tables;
    private final LongAdder rowsLoaded = new LongAdder();
    private final Queue<Destination> linkedAndCopied = new ConcurrentLinkedQueue<>();
    private final Creation creation;

    /** The load keeps {@code tables} equal to what it stores. */
    public Load(
            Source source,
            Target target,
            Ownership ownership,
            Reporter reporter,
            Filling filling,
            Map<Table, TableProgress> tables) {
        this.source = source;
        this.target = target;
        this.ownership = ownership;
        this.reporter = reporter;
        this.filling = filling;
        this.connections = filling.connections();
        this.tables = tables;
        this.creation = new Creation(source, target, ownership, reporter);
    }

    /** Returns the destinations as they stand afterwards. The reloads of some are left for {@code later}. */
    public List<Destination> run(List<Destination> planned, List<Table> later, Runnable beforeRows) {
        long began = System.nanoTime();
        creation.define(planned.stream()
                .map(Destination::table)
                .filter(table -> progress(table).created()
                        && progress(table).phase() != Phase.FOLLOWING
                        && !later.contains(table))
                .toList());
        List<Destination> destinations = creation.createMissing(planned);
        beforeRows.run();
        List<Destination> reloading = destinations.stream()
                .filter(destination ->
                        progress(destination.table()).phase().isReload() && !later.contains(destination.table()))
                .toList();
        LoadOrder order = LoadOrder.of(source, destinations);
        Refreshing refreshing = begin(reloading, inPhase(destinations, Phase.LOADING), order);
        reload(reloading, refreshing, order);
        int loaded = inPhase(destinations, Phase.LOADING).size();
        if (loaded > 0) {
            reporter.info("Loading " + Words.count(loaded, "table")
                    + ", once the transactions now open at the source have ended.");
            copy(inPhase(destinations, Phase.LOADING), refreshing, order);
            List<Destination> rewritten = inPhase(destinations, Phase.LOADING);
            if (!rewritten.isEmpty()) {
                throw ReplicationException.changed(rewritten.get(0).table().name());
            }
            reporter.info(summary(loaded, began));
        }
        indexRest(destinations, refreshing);
        refreshing.end();
        if (creation.isIdle()) {
            return destinations;
        }
        // On some engines, building an index makes a table another incarnation.
        List<Destination> indexed = creation.inspect(planned);
        store(
                indexed.stream()
                        .filter(destination -> !progress(destination.table()).isOf(destination))
                        .toList(),
                UnaryOperator.identity());
        return indexed;
    }

    private String summary(int loaded, long beganNanos) {
        if (source.isReplayed()) {
            return "Reading " + Words.count(loaded, "table") + " from the start of the log.";
        }
        return String.format(
                Locale.ROOT,
                "Loaded %s into %s in %.1f s.",
                Words.count(rowsLoaded.sum(), "row"),
                Words.count(loaded, "table"),
                (System.nanoTime() - beganNanos) / 1e9);
    }

    /** One snapshot serves all, so that no cascade passes between tables that stand at different positions. */
    private void reload(List<Destination> destinations, Refreshing refreshing, LoadOrder order) {
        if (destinations.isEmpty()) {
            return;
        }
        try (Snapshot snapshot =
                source.snapshot(destinations.stream().map(Destination::table).toList(), connections)) {
            reload(destinations, snapshot, refreshing, order);
        }
    }

    /** Leaves them in the phase {@code INDEXING}. */
    public void reload(List<Destination> destinations, Snapshot snapshot) {
        Refreshing refreshing = begin(destinations, List.of(), LoadOrder.AS_ENFORCED);
        reload(destinations, snapshot, refreshing, LoadOrder.AS_ENFORCED);
        refreshing.end();
    }

    private void reload(List<Destination> destinations, Snapshot snapshot, Refreshing refreshing, LoadOrder order) {
        try (Crew crew = new Crew(ownership, filling, refreshing, snapshot)) {
            Reload reload = new Reload(target, ownership, reporter, snapshot, refreshing, order);
            for (List<List<Destination>> wave : order.wavesOfGroups(Ties.groups(destinations))) {
                wave.forEach(group -> crew.add(hand -> {
                    reload.run(
                            group,
                            progress(group.get(0).table()).phase() == Phase.REPAIRING,
                            hand.reader(),
                            hand.batcher());
                    loaded(group, snapshot);
                }));
                crew.finish();
            }
        }
    }

    /** All that comes before the first row is read. */
    private Refreshing begin(List<Destination> reloading, List<Destination> loading, LoadOrder order) {
        Refreshing refreshing = new Refreshing(
                filling.scripting(),
                order.sorted(Stream.concat(reloading.stream(), loading.stream()).toList()));
        refreshing.begin();
        reloading.stream()
                .filter(destination -> refreshing.keeps(destination) && !target.holdsRows(destination))
                .forEach(refreshing::findsEmpty);
        empty(loading, refreshing);
        refreshing.truncated();
        return refreshing;
    }

    private void empty(List<Destination> loading, Refreshing refreshing) {
        Map<Boolean, List<Destination>> byRows = loading.stream().collect(Collectors.partitioningBy(target::holdsRows));
        requireNonNull(byRows.get(false)).forEach(refreshing::findsEmpty);
        List<Destination> occupied = requireNonNull(byRows.get(true)).stream()
                .filter(destination -> !refreshing.keeps(destination))
                .toList();
        if (!occupied.isEmpty()) {
            try (Loader loader = ownership.loader()) {
                // A server has room for only so many locks in one transaction.
                for (List<Destination> group : Ties.groups(occupied)) {
                    loader.empty(group);
                    loader.commit();
                }
            }
        }
    }

    private void copy(List<Destination> loading, Refreshing refreshing, LoadOrder order) {
        try (Snapshot snapshot =
                source.snapshot(loading.stream().map(Destination::table).toList(), connections)) {
            for (List<Destination> wave : order.waves(loading)) {
                copyWave(snapshot, wave, refreshing);
            }
            if (linkedAndCopied.size() == loading.stream().filter(this::isTied).count()) {
                loaded(List.copyOf(linkedAndCopied), snapshot);
            }
        }
    }

    private void copyWave(Snapshot snapshot, List<Destination> wave, Refreshing refreshing) {
        List<TableCopy> copies = wave.stream()
                .map(destination -> new TableCopy(
                        destination, snapshot.split(destination.table(), connections * PARTS_PER_CONNECTION)))
                .sorted(Comparator.<TableCopy, Boolean>comparing(
                                copy -> copy.parts().get(0).holdsWriters())
                        .thenComparingLong(TableCopy::estimatedRows)
                        .reversed())
                .toList();
        try (Reporter.Meter meter = reporter.meter(
                        "Loaded",
                        copies.stream().mapToLong(TableCopy::estimatedRows).sum());
                Crew crew = new Crew(ownership, filling, refreshing, snapshot)) {
            for (int first = 0; first < copies.size(); first += connections) {
                addInTurn(copies.subList(first, Math.min(first + connections, copies.size())), crew, snapshot, meter);
            }
            crew.finish();
        }
    }

    /** Tables that are copied side by side end together, so the last indexes are built side by side too. */
    private void addInTurn(List<TableCopy> copies, Crew crew, Snapshot snapshot, Reporter.Meter meter) {
        int mostParts =
                copies.stream().mapToInt(copy -> copy.parts().size()).max().orElse(0);
        for (int number = 0; number < mostParts; number++) {
            for (TableCopy copy : copies) {
                if (number < copy.parts().size()) {
                    Snapshot.Part part = copy.parts().get(number);
                    crew.add(hand -> {
                        if (copyPart(hand, part, copy.destination(), meter)
                                && copy.partsLeft().decrementAndGet() == 0) {
                            finish(copy.destination(), snapshot, hand);
                        }
                    });
                }
            }
        }
    }

    private boolean copyPart(Crew.Hand hand, Snapshot.Part part, Destination destination, Reporter.Meter meter) {
        boolean whole = hand.batcher().copy(hand.reader(), part, destination, rows -> {
            meter.add(rows);
            rowsLoaded.add(rows);
        });
        hand.loader().commit();
        return whole;
    }

    /** Tables tied by enforced foreign keys or by cascades need one snapshot, so none of them counts as loaded until all are. */
    private boolean isTied(Destination destination) {
        return destination.linked() || !destination.table().references().isEmpty();
    }

    private void finish(Destination destination, Snapshot snapshot, Crew.Hand hand) {
        if (isTied(destination)) {
            linkedAndCopied.add(destination);
        } else {
            loaded(List.of(destination), snapshot);
            // One connection gains nothing by indexing as it goes.
            if (connections > 1) {
                creation.index(destination, hand.loader());
                indexed(List.of(destination));
            }
        }
    }

    /** Stores their states together, since SQLite reads its whole catalog again on one connection after DDL on another. */
    private void indexRest(List<Destination> destinations, Refreshing refreshing) {
        List<Destination> rest = inPhase(destinations, Phase.INDEXING);
        try (Crew crew = new Crew(ownership, filling, refreshing, null)) {
            rest.forEach(destination -> crew.add(hand -> creation.index(destination, hand.loader())));
            crew.finish();
        }
        indexed(rest);
    }

    private void indexed(List<Destination> destinations) {
        store(destinations, before -> before.in(Phase.FOLLOWING));
    }

    /** For tables that now have the snapshot's rows. */
    private void loaded(List<Destination> destinations, Snapshot snapshot) {
        String since = snapshot.position().toString();
        store(destinations, before -> before.in(Phase.INDEXING).withSnapshot(since));
    }

    private synchronized void store(List<Destination> destinations, UnaryOperator<TableProgress> change) {
        Map<TableName, TableProgress> changed = new HashMap<>();
        for (Destination destination : destinations) {
            TableProgress next = change.apply(progress(destination.table())).at(destination);
            changed.put(destination.table().name(), next);
            tables.put(destination.table(), next);
        }
        ownership.save(changed);
    }

    private synchronized TableProgress progress(Table table) {
        return requireNonNull(tables.get(table));
    }

    private List<Destination> inPhase(List<Destination> destinations, Phase phase) {
        return destinations.stream()
                .filter(destination -> progress(destination.table()).phase() == phase)
                .toList();
    }

    private record TableCopy(Destination destination, List<Snapshot.Part> parts, AtomicInteger partsLeft) {
        TableCopy(Destination destination, List<Snapshot.Part> parts) {
            this(destination, parts, new AtomicInteger(parts.size()));
        }

        long estimatedRows() {
            return parts.stream().mapToLong(Snapshot.Part::estimatedRows).sum();
        }
    }
}
