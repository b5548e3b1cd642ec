package millrace.engine.setup;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Bookmark;
import millrace.api.data.Position;
import millrace.api.data.Table;
import millrace.api.data.TableKind;
import millrace.api.data.TableName;
import millrace.api.source.Log;
import millrace.api.source.Snapshot;
import millrace.api.source.Source;
import millrace.api.source.StillLog;
import millrace.api.target.Destination;
import millrace.api.target.Ownership;
import millrace.api.target.Pause;
import millrace.api.target.Progress;
import millrace.api.target.Requests;
import millrace.api.target.TableProgress;
import millrace.api.target.TableProgress.Phase;
import millrace.api.target.Target;
import millrace.engine.load.Load;
import millrace.engine.load.Ties;
import millrace.engine.report.Reporter;
import millrace.engine.script.Scripting;
import org.jspecify.annotations.Nullable;

/**
 * Carries out an agenda, up to the point where the log can be followed.
 *
 * <p>The order makes a kill at any point safe. A table is forgotten at the target before the source stops logging it,
 * so no stored state outlives its log. The log is kept, and its position stored, before any table is marked. A table is
 * marked as loading before it is created or emptied, so its rows are known to be ours.
 */
public final class Preparation {
    private final Settings settings;
    private final Source source;
    private final Target target;
    private final Ownership ownership;
    private final Reporter reporter;
    private final Sidelines sidelines;
    private final Scripting scripting;
    private BiConsumer<Agenda, Progress> beforeChanges = (agenda, progress) -> {};
    private Runnable beforeRows = () -> {};

    /** The reloads that go on beside the other tables. */
    public interface Sidelines {
        /** Whether the run lasts, so that there can be any. */
        boolean areOpen();

        Set<TableName> busy();

        /** Ends each that has a table other than these. Returns whether there was one. */
        boolean keepOnly(Set<TableName> tables);
    }

    public Preparation(
            Settings settings,
            Source source,
            Target target,
            Ownership ownership,
            Reporter reporter,
            Sidelines sidelines,
            Scripting scripting) {
        this.scripting = scripting;
        this.settings = settings;
        this.source = source;
        this.target = target;
        this.ownership = ownership;
        this.reporter = reporter;
        this.sidelines = sidelines;
    }

    /**
     * Where following starts.
     *
     * @param destinations those of the agenda's that are to be followed, as they stand after any load
     * @param tables the stored state of each of the agenda's. Those that are still to be reloaded are left to the sidelines.
     * @param inArrears those destinations that are owed {@link Arrears}, and then a {@link #reload}
     */
    public record Ready(
            Position position,
            Agenda agenda,
            Progress progress,
            List<Destination> destinations,
            Map<Table, TableProgress> tables,
            List<Destination> inArrears) {}

    /** Has this done with each agenda, before any of it is carried out. */
    public void beforeChanges(BiConsumer<Agenda, Progress> action) {
        beforeChanges = action;
    }

    /** Has this done once a load's tables are created, and before it writes a row. */
    public void beforeRows(Runnable action) {
        beforeRows = action;
    }

    /** The arguments are those of {@link Hints}. */
    public Ready run(Map<TableName, String> stale, boolean doubt, Set<TableName> outgrown) {
        Set<TableName> ended = outgrown;
        Bookmark givenUp = null;
        for (Map<TableName, String> unheeded = stale; ; ) {
            Progress progress = ownership.progress();
            if (progress.requests().startOver()) {
                sidelines.keepOnly(Set.of());
                lastAgenda(progress).ifPresent(agenda -> beforeChanges.accept(agenda, progress));
                givenUp = progress.bookmark();
                if (source.hasLog()) {
                    ownership.lapse(progress.tables().keySet());
                }
                ownership.startOver();
                continue;
            }
            Hints hints = new Hints(unheeded, doubt, sidelines.busy(), ended);
            Log log = source.log(progress.id());
            Agenda first = soundAgenda(log, progress, hints);
            if (sidelines.keepOnly(first.busy())) {
                continue;
            }
            beforeChanges.accept(first, progress);
            Bookmark bookmark = open(log, first, progress);
            warnOfFormerLog(givenUp, bookmark, progress);
            givenUp = null;
            // Opening the log is part of a table's shape, so the shape to store is the one seen after it.
            boolean quiet = first.fresh().isEmpty() && first.revisions().isEmpty() && progress.bookmark() != null;
            Agenda agenda = quiet ? first : Agenda.draw(settings, source, target, progress, hints);
            if (!agenda.problems().isEmpty()
                    || !names(agenda).equals(names(first))
                    || !agenda.busy().equals(first.busy())) {
                continue;
            }
            if (!quiet) {
                beforeChanges.accept(agenda, progress);
            }
            ownership.lapse(agenda.lapsing());
            new Reviser(settings, agenda, source, target, ownership, reporter).run(progress);
            agenda.dropped().forEach((table, unfinished) -> drop(table, unfinished, progress));
            Requests requests = progress.requests();
            List<Destination> retried = agenda.destinations().stream()
                    .filter(destination -> requests.isRetry(destination.table().name())
                            && !agenda.fresh().contains(destination)
                            && !agenda.postpones(destination.table().name())
                            && !agenda.departed().contains(destination.table()))
                    .toList();
            boolean revised = !agenda.revisions().isEmpty();
            if (!revised && !retried.isEmpty()) {
                new Retry(source, target, ownership, log, scripting).run(retried, log.position(bookmark.position()));
            }
            ownership.takeUp(requests.tables().keySet().stream()
                    .filter(table -> (!revised || !requests.isRetry(table)) && !agenda.postpones(table))
                    .collect(Collectors.toSet()));
            if (!revised && retried.isEmpty()) {
                warnOfMissedColumns(agenda, log);
                return load(agenda, progress, bookmark, log);
            }
            unheeded = Map.of();
            ended = Set.of();
        }
    }

    /** Under sync, the log that is about to be given up tells whose changes wait at the branch. It may be given up for being unreadable. */
    private Optional<Agenda> lastAgenda(Progress progress) {
        try {
            return settings.conduct().syncs()
                            && !Problem.showGap(source.log(progress.id()).check(progress.bookmark()))
                    ? Optional.of(Agenda.draw(settings, source, target, progress))
                    : Optional.empty();
        } catch (ReplicationException e) {
            if (e.isOfAlteredTable() || e.names(Problem.RELOAD_ALL) || e.names(Problem.RELOAD)) {
                return Optional.empty();
            }
            throw e;
        }
    }

    /** Only the present source can be told to stop keeping its log. */
    private void warnOfFormerLog(@Nullable Bookmark givenUp, Bookmark now, Progress progress) {
        if (givenUp != null && !givenUp.origin().equals(now.origin()) && !StillLog.isOwn(givenUp)) {
            reporter.warn(
                    "The replication followed another log before, which may still be kept for it. If it read another"
                            + " PostgreSQL database, or has joined a list of targets, drop the slot and the publication whose names end in "
                            + progress.id() + " there. If it has left a list's stage that nothing else reads, give"
                            + " `millrace drop SOURCE stage:STAGE --name NAME`.");
        }
    }

    /** A table of a source that is replayed has all its rows from the log. */
    private boolean hasOutsideRows(Destination destination) {
        return !source.isReplayed() && target.holdsRows(destination);
    }

    /** Loads the tables in arrears, which have had all changes that the snapshot holds, and none beyond. */
    public void reload(Ready ready, Snapshot snapshot) {
        Load load = loadOf(ready.tables());
        load.reload(ready.inArrears(), snapshot);
        load.run(ready.destinations(), List.of(), beforeRows);
    }

    /** To stop instead would cost a history all the other values of the changes that wait. */
    private void warnOfMissedColumns(Agenda agenda, Log log) {
        agenda.lineages().forEach((table, lineage) -> {
            if (table.kind() instanceof TableKind.History
                    && settings.tables().keepsChanges(table)
                    && log.missesColumn(table, lineage)) {
                reporter.warn(table + " had a column that was added and dropped again before Millrace saw it."
                        + " Its history gets every change, without that column.");
            }
        });
    }

    private Load loadOf(Map<Table, TableProgress> tables) {
        return new Load(source, target, ownership, reporter, settings.filling(scripting, target.pace()), tables);
    }

    /** Stores that the source no longer has a table. {@code unfinished} is why its copy misses its last changes, if it does. */
    public void drop(TableName table, Optional<String> unfinished, Progress progress) {
        ownership.save(
                Map.of(table, requireNonNull(progress.tables().get(table)).in(Phase.DROPPED)));
        reporter.warn(table + " was dropped or renamed at the source. Its copy stays at the target as it is"
                + unfinished.map(", without any later changes: "::concat).orElse("") + ".");
    }

    private Agenda soundAgenda(Log log, Progress progress, Hints hints) {
        List<Problem> problems = new ArrayList<>(Continuity.problems(log, progress));
        // A gap changes every table's shape too, and is the one thing worth saying.
        if (!problems.isEmpty() && progress.bookmark() != null) {
            throw ReplicationException.stop(problems);
        }
        Agenda agenda = Agenda.draw(settings, source, target, progress, hints);
        if (problems.isEmpty() && !agenda.uncapturable().isEmpty()) {
            withdraw(agenda, log, progress);
        }
        problems.addAll(agenda.problems());
        Problem.stopAtAny(problems);
        return agenda;
    }

    /** Stops logging tables that lost their key, since the source refuses the application's updates while it does. */
    private void withdraw(Agenda agenda, Log log, Progress progress) {
        log.open(
                agenda.tables().stream()
                        .filter(table -> progress.tables().containsKey(table.name()))
                        .filter(table -> !agenda.uncapturable().contains(table.name()))
                        .toList(),
                progress.bookmark());
    }

    private Bookmark open(Log log, Agenda agenda, Progress progress) {
        for (TableName table : agenda.forgotten()) {
            TableProgress state = requireNonNull(progress.tables().get(table));
            if (state.hasCopy() && state.phase() != Phase.DROPPED) {
                reporter.warn(table + " is no longer replicated. Its copy stays at the target as it is.");
            }
        }
        ownership.forget(agenda.forgotten());
        if (progress.bookmark() == null && agenda.tables().isEmpty()) {
            agenda.idleEntries().forEach(reporter::warn);
        }
        if (progress.bookmark() == null && source.hasLog()) {
            reporter.info("Setting up the source's log, once the transactions now open there have ended.");
        }
        Bookmark bookmark = log.open(agenda.tables(), progress.bookmark());
        if (!bookmark.equals(progress.bookmark())) {
            ownership.save(bookmark);
        }
        return bookmark;
    }

    private Ready load(Agenda agenda, Progress progress, Bookmark bookmark, Log log) {
        Position position = log.position(bookmark.position());
        Ties ties = new Ties(agenda.destinations());
        boolean flowing = sidelines.areOpen()
                && progress.pause() == Pause.NONE
                && progress.tables().values().stream()
                        .anyMatch(table -> table.phase() == Phase.FOLLOWING
                                && !log.position(requireNonNull(table.since())).covers(position));
        Predicate<Destination> aside = destination -> agenda.busy()
                        .contains(destination.table().name())
                || (flowing && !ties.binds(destination) && destination.table().derivation() == null);
        // A new table joins a refresh of the others, for one snapshot and one order.
        boolean refreshes = (!source.hasLog() || source.isReplayed())
                && progress.tables().values().stream().anyMatch(table -> table.phase() == Phase.RELOADING);
        Map<Table, TableProgress> tables = new Marking(settings, agenda, progress, bookmark, log, this::hasOutsideRows)
                .store(ownership, destination -> refreshes || aside.test(destination));
        List<Destination> destinations = agenda.destinations().stream()
                .filter(destination ->
                        !requireNonNull(tables.get(destination.table())).phase().isReload() || !aside.test(destination))
                .toList();
        // A replay brings the changes that wait too.
        List<Table> owed = destinations.stream()
                .filter(destination -> destination.exists() && source.hasLog() && !source.isReplayed())
                .map(Destination::table)
                .filter(table -> Arrears.areOwed(settings, table, requireNonNull(tables.get(table))))
                .toList();
        boolean loads = destinations.stream()
                .map(Destination::table)
                .anyMatch(
                        table -> requireNonNull(tables.get(table)).phase() != Phase.FOLLOWING && !owed.contains(table));
        if (loads) {
            destinations = loadOf(tables).run(destinations, owed, beforeRows);
        }
        return new Ready(
                position,
                agenda,
                // Tables have started over, and a pause or its end may have come meanwhile.
                loads ? ownership.progress() : progress,
                destinations,
                tables,
                destinations.stream()
                        .filter(destination -> owed.contains(destination.table()))
                        .toList());
    }

    private static Set<TableName> names(Agenda agenda) {
        return agenda.tables().stream().map(Table::name).collect(Collectors.toSet());
    }
}
