package millrace.engine;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.CascadeGraph;
import millrace.api.data.Position;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.source.ChangeStream;
import millrace.api.source.Interest;
import millrace.api.source.Log;
import millrace.api.source.Source;
import millrace.api.target.Applier;
import millrace.api.target.Destination;
import millrace.api.target.Mark;
import millrace.api.target.Pace;
import millrace.api.target.TableProgress;
import millrace.api.target.Target;
import millrace.engine.compensate.Compensation;
import millrace.engine.kind.Summing;
import millrace.engine.parallel.Unapplied;
import millrace.engine.report.Words;
import millrace.engine.script.ScriptedApplier;
import millrace.engine.setup.Agenda;
import millrace.engine.setup.Hints;
import millrace.engine.setup.MappingName;
import millrace.engine.setup.Preparation;
import millrace.engine.sync.Sync;
import millrace.engine.write.ApplySettings;
import millrace.engine.write.Writer;
import org.jspecify.annotations.Nullable;

/** One round's following of the log: it sets up the stream and the Writer, and judges how they ended. */
final class Pursuit {
    private final Source source;
    private final Target target;
    private final Run run;
    private final Round round;
    private final Preparation.Ready ready;
    private final Log log;
    private final @Nullable Fence fence;
    private final AtomicBoolean cutShort = new AtomicBoolean();

    /** With a {@code fence} it ends there. */
    Pursuit(Source source, Target target, Run run, Round round, @Nullable Fence fence) {
        this.source = source;
        this.target = target;
        this.run = run;
        this.round = round;
        this.ready = round.ready();
        this.log = source.log(ready.progress().id());
        this.fence = fence;
    }

    /** What a stream is to deliver for these tables. */
    static Map<Table, Interest> interests(
            List<Destination> destinations, Function<Table, Position> since, Function<Table, String> lineages) {
        return destinations.stream()
                .collect(Collectors.toMap(
                        Destination::table,
                        destination -> new Interest(
                                        since.apply(destination.table()),
                                        lineages.apply(destination.table()),
                                        !destination.isFoundBySourceKey())
                                .withKeys(looseKey(destination, since.apply(destination.table())))));
    }

    /** The key by which a copy finds its rows, unless the source's own keeps it unique. */
    private static List<Interest.Key> looseKey(Destination destination, Position since) {
        Table table = destination.table();
        return destination.key().isEmpty() || destination.keyIsEnforcedAtSource()
                ? List.of()
                : List.of(new Interest.Key(table.name(), table.namesOf(destination.key()), since));
    }

    /**
     * Returns true if it has come to the end of what it has to pay, or else of a run that has one, with nothing left to set up.
     *
     * @param begun is given what has to be stopped to end it early
     */
    boolean run(Suspicions suspicions, Consumer<Following> begun) {
        warnOfWhatIsLeftOut();
        Set<TableName> departed =
                ready.agenda().departed().stream().map(Table::name).collect(Collectors.toSet());
        Sync sync = round.sync();
        // A round with tables that are gone ends once it has applied their last changes.
        Position end = fence != null
                ? fence.snapshot().position()
                : (run.ends() && sync == null) || round.paysArrears() || !departed.isEmpty() ? log.end() : null;
        if (ready.progress().mark() != null && !run.settings.scripts().mapping().isEmpty()) {
            throw ReplicationException.stop(new Problem(
                    null,
                    "a parallel unit of work is applied in part, and a script may count its changes otherwise",
                    "run once as before, without the script"));
        }
        run.mirroring.startsIn(() -> log.fileOf(ready.position()));
        run.mirroring.beginRound();
        AtomicReference<Writer> current = new AtomicReference<>();
        CatalogWatch watch = new CatalogWatch(
                source,
                run.settings.tables(),
                ready,
                shapes -> requireNonNull(current.get())
                        .runBetweenUnits(() -> round.ownership().save(shapes)));
        ApplySettings settings = run.apply().at(paceFor(ready.destinations()));
        Compensation compensation =
                run.compensation(ready.destinations(), ready.progress(), source, ready.position(), watch::needsSetUp);
        try (Applier applier = applier(settings, compensation)) {
            run.underWay.countDown();
            Writer writer = new Writer(
                    applier,
                    ready.destinations(),
                    settings,
                    compensation,
                    new Writer.Start(ready.position(), ready.progress().mark() != null),
                    run.flow(log, target.pace()));
            current.set(writer);
            long changes = end != null && ready.position().covers(end) ? 0 : apply(writer, watch, end, begun);
            run.reporter.info("Applied " + Words.count(changes, "change") + ", up to "
                    + writer.durable().brief() + ".");
            if (end == null
                    ? sync == null || !sync.isLevel(writer.durable())
                    : !writer.durable().covers(end)) {
                return false;
            }
        } catch (ReplicationException e) {
            return takeIn(e, watch, suspicions);
        }
        departed.forEach(table -> round.preparation().drop(table, Optional.empty(), ready.progress()));
        return round.paysArrears() || (run.ends() && (sync == null || end == null) && !watch.needsSetUp());
    }

    private void warnOfWhatIsLeftOut() {
        if (run.goal != Goal.CAUGHT_UP) {
            ready.agenda().blockedProblems().forEach(problem -> run.reporter.warn("Not replicated: " + problem));
        }
        long quarantined = ready.progress().quarantinedInAll();
        if (quarantined > 0) {
            run.reporter.warn(
                    "The quarantine holds " + Words.count(quarantined, "change") + ". `millrace errors` lists them.");
        }
    }

    private Applier applier(ApplySettings settings, Compensation compensation) {
        Applier plain =
                round.ownership().applier(ready.destinations(), compensation.fetched(), settings.imageBuilders());
        Sync sync = round.sync();
        return Summing.around(
                ScriptedApplier.around(
                        sync == null ? plain : sync.around(plain),
                        run.scripting,
                        run.scripting.journalFrom(ready.position()),
                        ready.destinations(),
                        compensation.fetched()),
                ready.destinations(),
                target);
    }

    /** Sequences and sums are given out anew after a kill, so no part of a unit that has them may be committed alone. */
    private Pace paceFor(List<Destination> destinations) {
        Pace pace = target.pace();
        if (!run.settings.scripts().needOneConnection(run.apply().strategy().isParallel())
                && destinations.stream()
                        .allMatch(destination -> destination.table().kind().isCopy())) {
            return pace;
        }
        return new Pace(
                1,
                Summing.isNeeded(destinations) ? Collections.max(List.of(pace.cycle(), Summing.CYCLE)) : pace.cycle(),
                pace.everyChange(),
                pace.tablesInUnit());
    }

    private long apply(Writer writer, CatalogWatch watch, @Nullable Position end, Consumer<Following> begun) {
        try (ChangeStream stream = run.mirroring.around(stream())) {
            run.reporter.info("Following " + Words.count(ready.destinations().size(), "table") + " from "
                    + ready.position().brief() + ", by "
                    + run.apply().at(target.pace()).strategy() + ".");
            run.gauge.follow(writer.committed());
            Following following = new Following(
                    stream,
                    writer,
                    cuttingShort(() -> watch.needsSetUp() || branchHasChanged()),
                    cuttingShort(round::isPausedOrCalledAway),
                    target.pace(),
                    end);
            begun.accept(following);
            if (run.isStopping()) {
                following.stop();
            }
            return following.run(run.settings.conduct().share().watchers());
        }
    }

    /** A run that ends leaves that to the next one's first round. */
    private boolean branchHasChanged() {
        Sync sync = round.sync();
        return sync != null && !run.ends() && sync.branchHasChanged();
    }

    private BooleanSupplier cuttingShort(BooleanSupplier condition) {
        return () -> {
            boolean holds = condition.getAsBoolean();
            cutShort.compareAndSet(false, holds);
            return holds;
        };
    }

    private ChangeStream stream() {
        Function<Table, TableProgress> states =
                table -> requireNonNull(ready.tables().get(table));
        Map<Table, Interest> interests = interests(
                ready.destinations(),
                table -> log.position(requireNonNull(states.apply(table).since())),
                table -> states.apply(table).lineage());
        Sync sync = round.sync();
        if (sync != null) {
            return sync.follow(ready, interests, run.ends());
        }
        boolean everyChange = target.pace().everyChange();
        if (everyChange || run.settings.scripts().executes()) {
            // A reader of the changes, or an execute event, may ask for any old value that the source logs.
            interests = new HashMap<>(interests);
            interests.replaceAll((table, interest) -> new Interest(
                    interest.since(),
                    interest.lineage(),
                    interest.wholeOldRows() || table.fullBeforeImages(),
                    everyChange,
                    false,
                    interest.summed(),
                    interest.keys()));
        }
        ChangeStream stream = fence == null
                ? log.follow(ready.position(), interests)
                : fence.around(log.followUpTo(
                        ready.position(), interests, fence.snapshot().position()));
        Mark mark = ready.progress().mark();
        return mark == null ? stream : new Unapplied(stream, log.position(mark.end()), mark.changes());
    }

    /**
     * Throws a failure again, unless another round may get past it. A refusal may be the first sign of a schema change.
     *
     * @return whether all up to the fence is applied
     */
    private boolean takeIn(ReplicationException failure, CatalogWatch watch, Suspicions suspicions) {
        if (failure.isCrowded()) {
            throw afterCrowding(failure);
        }
        // What a stream gave before it failed has been applied, unless the Writer was stopped.
        boolean applied = !cutShort.get() && !run.isStopping();
        if (fence != null && fence.isReached() && failure.kind() == ReplicationException.Kind.CHANGED) {
            return applied;
        }
        Optional<TableName> ended = interimEndedBy(failure);
        if (ended.isPresent()) {
            ended.filter(table -> applied).ifPresent(suspicions::outgrown);
        } else if (failure.kind() == ReplicationException.Kind.STALE) {
            suspicions.stale(failure.table(), String.valueOf(failure.getMessage()));
            // From one snapshot, or the tables of a circle could overtake each other for ever.
            CascadeGraph cascades = new CascadeGraph(
                    ready.destinations().stream().map(Destination::table).toList());
            cascades.descendants(failure.table()).stream()
                    .filter(table -> !table.equals(failure.table()) && cascades.leads(table, failure.table()))
                    .forEach(table -> suspicions.stale(
                            table,
                            "it is in a circle of cascades with " + failure.table() + ", which is loaded again"));
        } else if (failure.kind() != ReplicationException.Kind.CHANGED
                && (failure.kind() == ReplicationException.Kind.TRANSIENT
                        || run.isStopping()
                        || !(watch.needsSetUp() || logShowsChange(failure)))) {
            throw withWayPast(failure);
        }
        suspicions.doubt();
        return false;
    }

    /** A history is loaded only after the changes that wait, so a plain refresh meets the same one again. */
    private ReplicationException withWayPast(ReplicationException failure) {
        return ready.inArrears().isEmpty() || !failure.names(Problem.RELOAD)
                ? failure
                : new ReplicationException(
                        failure.kind(),
                        failure.getMessage()
                                + "\n  A history first gets the changes that wait. To go without them, add `--skip-changes`",
                        failure);
    }

    /** Only the log shows a constraint that was gone for a while, and rows from that time may be what the target refuses. */
    private boolean logShowsChange(ReplicationException failure) {
        if (failure.kind() != ReplicationException.Kind.REJECTED || source.isReplayed()) {
            return false;
        }
        Hints doubting = new Hints(Map.of(), true, round.sidelines().busy(), Set.of());
        try {
            return !Agenda.draw(run.settings, source, target, round.ownership().progress(), doubting)
                    .revisions()
                    .isEmpty();
        } catch (ReplicationException e) {
            failure.addSuppressed(e);
            return false;
        }
    }

    /** Smaller units may fit. If they cannot be smaller, only a run that lasts may wait for others to make room. */
    private ReplicationException afterCrowding(ReplicationException failure) {
        String message = String.valueOf(failure.getMessage());
        if (run.narrowUnits(ready.destinations().size())) {
            return ReplicationException.retry(message);
        }
        return run.lasts() ? failure : new ReplicationException(ReplicationException.Kind.FATAL, message, failure);
    }

    private Optional<TableName> interimEndedBy(ReplicationException failure) {
        boolean ofTable = failure.isOfAlteredTable();
        return ready.agenda().interims().keySet().stream()
                .map(table -> table.base().name())
                .filter(table -> ofTable
                        && table.equals(MappingName.parse(failure.table()).table()))
                .findAny();
    }
}
