package millrace.engine.verify;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Position;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.source.ChangeStream;
import millrace.api.source.Interest;
import millrace.api.source.Log;
import millrace.api.source.Snapshot;
import millrace.api.source.Source;
import millrace.api.target.CopyView;
import millrace.api.target.Destination;
import millrace.api.target.Mark;
import millrace.api.target.Pause;
import millrace.api.target.Progress;
import millrace.api.target.TableProgress;
import millrace.api.target.Target;
import millrace.engine.compare.Comparison;
import millrace.engine.compare.Prints;
import millrace.engine.connect.Reverse;
import millrace.engine.report.Reporter;
import millrace.engine.report.Words;
import millrace.engine.setup.Agenda;
import millrace.engine.setup.Settings;
import millrace.engine.sync.Pending;
import millrace.engine.sync.WayBack;
import org.jspecify.annotations.Nullable;

/**
 * One look at both ends. The source is read in a snapshot, and the target in a view whose stored position says which state of
 * the source it should show. The log between the two names the rows that may differ, and every other row has to be equal.
 */
final class Look {
    private static final Duration ASK_EVERY = Duration.ofMillis(100);
    private static final int PATIENT_ASKS = 50;
    private static final int PARTS = 16;

    private final Source source;
    private final Target target;
    private final @Nullable Reverse reverse;
    private final Settings settings;
    private final Reporter reporter;
    private final Progress before;
    private final Log log;
    private final Agenda agenda;

    /** Takes each finding, and whether rows may have been in flight that the log does not name. */
    @FunctionalInterface
    interface Findings {
        void add(Finding finding, boolean settled);
    }

    /** A two-way replication has a {@code reverse}. */
    Look(Source source, Target target, @Nullable Reverse reverse, Settings settings, Reporter reporter) {
        this.reverse = reverse;
        this.source = source;
        this.target = target;
        this.settings = settings;
        this.reporter = reporter;
        this.before = Verifier.requireCopies(target);
        if (source.isReplayed()) {
            throw ReplicationException.stop(new Problem(
                    null,
                    "the source holds only changes, and has no rows to compare the copy with",
                    "compare the copy with the database that fills the topics, by a tool that reads both"));
        }
        this.log = source.log(before.id());
        List<Problem> gaps = log.check(before.bookmark());
        // The position of a running replication may have been left behind already.
        if (!gaps.isEmpty() && !before.running()) {
            throw ReplicationException.stop(gaps);
        }
        this.agenda = Agenda.draw(settings, source, target, before);
    }

    /** Returns false, with none compared, if the source's cells have to be texts for that. */
    boolean take(Predicate<TableName> wanted, Findings findings) {
        Set<TableName> others = agenda.tables().stream()
                .filter(table -> !table.kind().isCopy())
                .map(Table::name)
                .collect(Collectors.toSet());
        if (!others.isEmpty()) {
            reporter.info("Only copies are compared, which leaves out " + Words.count(others.size(), "table") + ".");
        }
        List<Destination> destinations = comparable(wanted.and(table -> !others.contains(table)), findings);
        if (destinations.isEmpty()) {
            return true;
        }
        if (reverse == null) {
            return compare(destinations, null, findings);
        }
        try (Pending pending = new Pending(new WayBack(reverse, before.id()))) {
            pending.open(source, target, destinations, settings);
            return compare(destinations, pending, findings);
        }
    }

    private boolean compare(List<Destination> destinations, @Nullable Pending pending, Findings findings) {
        try (Snapshot snapshot =
                source.snapshot(destinations.stream().map(Destination::table).toList(), 1)) {
            awaitTarget(snapshot.position());
            try (CopyView view = target.view()) {
                Map<Table, Prints> prints = new LinkedHashMap<>();
                for (Destination destination : destinations) {
                    CopyView.Gauge gauge = view.gauge(destination);
                    if (gauge == null) {
                        return false;
                    }
                    confirmUnmoved(destination.table().name(), view.progress());
                    prints.put(destination.table(), new Prints(destination, gauge));
                }
                InFlight inFlight = inFlight(prints, snapshot, view.progress());
                if (pending != null) {
                    pending.read(inFlight::take);
                }
                compare(prints, snapshot, inFlight, findings);
            }
        }
        return true;
    }

    private List<Destination> comparable(Predicate<TableName> wanted, Findings findings) {
        Map<TableName, String> obstacles = new TreeMap<>();
        before.tables().forEach((table, state) -> {
            if (state.phase() != TableProgress.Phase.FOLLOWING
                    && state.phase() != TableProgress.Phase.DROPPED
                    && !agenda.forgotten().contains(table)) {
                obstacles.put(table, "it is " + state.phase().name().toLowerCase(Locale.ROOT));
            }
        });
        agenda.fresh().forEach(fresh -> obstacles.put(fresh.table().name(), "it has not been loaded"));
        agenda.revisions()
                .forEach(revision ->
                        obstacles.put(revision.destination().table().name(), "a schema change or a reload is waiting"));
        Stream.concat(agenda.problems().stream(), agenda.blockedProblems().stream())
                .forEach(problem -> {
                    if (problem.table() == null) {
                        throw ReplicationException.stop(problem);
                    }
                    obstacles.put(problem.table(), problem.cause());
                });
        obstacles.keySet().stream()
                .filter(wanted)
                .forEach(table -> findings.add(Finding.uncompared(table, requireNonNull(obstacles.get(table))), false));
        return agenda.destinations().stream()
                .filter(destination -> !agenda.departed().contains(destination.table()))
                .filter(destination -> wanted.test(destination.table().name())
                        && !obstacles.containsKey(destination.table().name()))
                .toList();
    }

    /** While a process applies the log, only the part after the snapshot is ours to read. */
    private void awaitTarget(Position snapshot) {
        for (int asks = 1; ; asks++) {
            Progress progress = Verifier.requireRun(target);
            if (!progress.running()
                    || progress.pause() == Pause.HELD
                    || applied(progress).covers(snapshot)) {
                return;
            }
            if (asks == PATIENT_ASKS) {
                reporter.info("Waiting for the replication to catch up with the source.");
            }
            LockSupport.parkNanos(ASK_EVERY.plus(target.pace().cycle()).toNanos());
        }
    }

    private void confirmUnmoved(TableName table, Progress now) {
        TableProgress was = requireNonNull(before.tables().get(table));
        TableProgress is = now.tables().get(table);
        if (is == null || is.phase() != was.phase() || !Objects.equals(is.since(), was.since())) {
            throw ReplicationException.changed(table);
        }
    }

    private InFlight inFlight(Map<Table, Prints> prints, Snapshot snapshot, Progress progress) {
        Position applied = applied(progress);
        boolean ahead = applied.covers(snapshot.position());
        Position from = ahead ? snapshot.position() : applied;
        Position until = furthest(progress, ahead ? applied : snapshot.position());
        List<Table> tables = agenda.destinations().stream()
                .map(Destination::table)
                .filter(table -> !agenda.departed().contains(table))
                .toList();
        InFlight inFlight = new InFlight(prints, tables);
        if (from.covers(until)) {
            return inFlight;
        }
        Map<Table, Interest> interests = new HashMap<>();
        for (Table table : tables) {
            String since = prints.containsKey(table)
                    ? requireNonNull(progress.tables().get(table.name())).since()
                    : null;
            interests.put(
                    table,
                    new Interest(
                            since == null ? until : ahead ? from : log.position(since),
                            agenda.lineages().getOrDefault(table, ""),
                            true));
        }
        try (ChangeStream stream = ahead ? log.branch(snapshot, interests) : log.follow(from, interests)) {
            inFlight.read(stream, until);
        }
        return inFlight;
    }

    /** Rows of a parallel unit, fetched rows and those of an outside load can all be ahead of the stored position. */
    private Position furthest(Progress progress, Position atLeast) {
        Mark mark = progress.mark();
        return Stream.concat(
                        Stream.ofNullable(mark == null ? null : mark.end()),
                        progress.histories().values().stream()
                                .flatMap(history -> Stream.of(history.fetchedUntil(), history.catchUpUntil())))
                .filter(Objects::nonNull)
                .map(log::position)
                .reduce(atLeast, (one, other) -> one.covers(other) ? one : other);
    }

    private void compare(Map<Table, Prints> prints, Snapshot snapshot, InFlight inFlight, Findings findings) {
        Map<Table, List<Snapshot.Part>> parts = new LinkedHashMap<>();
        prints.keySet().forEach(table -> parts.put(table, snapshot.split(table, PARTS)));
        List<List<Snapshot.Part>> inOrder = parts.values().stream()
                .sorted(Comparator.comparing(some -> !some.get(0).holdsWriters()))
                .toList();

        try (Snapshot.PartReader reader = snapshot.reader();
                Reporter.Meter meter = reporter.meter(
                        "Compared",
                        inOrder.stream()
                                .flatMap(List::stream)
                                .mapToLong(Snapshot.Part::estimatedRows)
                                .sum())) {
            for (List<Snapshot.Part> ofTable : inOrder) {
                Table table = ofTable.get(0).table();
                Touched moving = inFlight.of(table);
                int leftOut = moving.close();
                Comparison.Result result =
                        new Comparison(requireNonNull(prints.get(table)), ofTable, reader, moving, meter::add).run();
                findings.add(
                        new Finding(
                                table.name(),
                                result,
                                leftOut,
                                "",
                                settings.scriptsOf(table).rewritesAsItWrites()),
                        result.isEqual() || inFlight.isSettled(table));
            }
        }
    }

    private Position applied(Progress progress) {
        return log.position(requireNonNull(progress.bookmark()).position());
    }
}
