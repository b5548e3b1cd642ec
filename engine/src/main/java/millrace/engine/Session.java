package millrace.engine;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Collectors;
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
import millrace.api.target.Applier;
import millrace.api.target.Destination;
import millrace.api.target.Mark;
import millrace.api.target.Ownership;
import millrace.api.target.Pace;
import millrace.api.target.Pause;
import millrace.api.target.Progress;
import millrace.api.target.TableProgress;
import millrace.api.target.Target;
import millrace.engine.compensate.Compensation;
import millrace.engine.kind.Summing;
import millrace.engine.parallel.Unapplied;
import millrace.engine.report.Words;
import millrace.engine.script.ScriptedApplier;
import millrace.engine.setup.Conduct;
import millrace.engine.setup.MappingName;
import millrace.engine.setup.Preparation;
import millrace.engine.write.ApplySettings;
import millrace.engine.write.Writer;
import org.jspecify.annotations.Nullable;

/**
 * One stretch of a run, on one pair of connections. It claims the replication, and then goes in rounds: prepare, and follow or
 * hold until something needs preparing again.
 */
final class Session {
    private final Source source;
    private final Target target;
    private final Run run;
    private final Map<TableName, String> stale = new HashMap<>();
    private final Set<TableName> outgrown = new HashSet<>();
    private boolean doubt;

    /** Whether the last round took the tables in arrears to the end of the log. */
    private boolean levelled;

    private volatile @Nullable Following following;

    Session(Source source, Target target, Run run) {
        this.source = source;
        this.target = target;
        this.run = run;
    }

    /** Returns true if a run that was asked to end has reached its end. */
    boolean run() {
        Checkup.confirmDistinct(source, target);
        Ownership ownership = new Standby(source, target, run).claim();
        if (ownership == null) {
            return !run.isStopping();
        }
        try (Sidelines sidelines = new Sidelines(
                run,
                ownership,
                !run.ends()
                        && target.pace().writers() > 1
                        && !run.settings.scripts().watchesLoads())) {
            if (run.owesRefresh() && !markForRefresh(ownership)) {
                return true;
            }
            while (!run.isStopping()) {
                if (round(ownership, sidelines)) {
                    return true;
                }
            }
            return false;
        } catch (ReplicationException e) {
            if (e.kind() == ReplicationException.Kind.CHANGED) {
                // A load's other connections end only with the session.
                throw ReplicationException.retry(e.table() + " was altered or rewritten while it was read");
            }
            if (e.kind() != ReplicationException.Kind.TRANSIENT) {
                recordError(ownership, e);
            }
            throw e;
        }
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
                                !destination.isFoundBySourceKey())));
    }

    /** Returns false if a pause forbids it. A refresh that is cut off goes on with the tables that are still marked. */
    private boolean markForRefresh(Ownership ownership) {
        Progress progress = ownership.progress();
        if (ownership.confirmPause()) {
            if (run.goal == Goal.CAUGHT_UP) {
                throw Pausing.cannotFinish();
            }
            run.reporter.info("Paused, so this refresh is left out.");
            return false;
        }
        // A copy that follows a log stops the run, and has to be able to go on following.
        if (source.log(progress.id()).check(progress.bookmark()).isEmpty()) {
            Map<TableName, TableProgress> marked = new HashMap<>(progress.tables());
            marked.values()
                    .removeIf(state -> !Set.of(
                                    TableProgress.Phase.FOLLOWING,
                                    TableProgress.Phase.INDEXING,
                                    TableProgress.Phase.REPAIRING)
                            .contains(state.phase()));
            marked.replaceAll((table, state) -> state.in(TableProgress.Phase.RELOADING));
            ownership.save(marked);
        }
        run.oweRefresh(false);
        return true;
    }

    private boolean round(Ownership ownership, Sidelines sidelines) {
        following = null;
        sidelines.collect(source);
        Preparation preparation =
                new Preparation(run.settings, source, target, ownership, run.reporter, sidelines, run.scripting);
        Preparation.Ready ready = preparation.run(Map.copyOf(stale), doubt, Set.copyOf(outgrown));
        stale.clear();
        outgrown.clear();
        doubt = false;
        if (!source.hasLog()) {
            return endWithoutLog(ready);
        }
        sidelines.start(ready);
        if (ready.progress().pause() != Pause.NONE) {
            return hold(ownership, sidelines, ready);
        }
        if (!ready.agenda().interims().isEmpty() || !ready.inArrears().isEmpty()) {
            payArrears(ownership, sidelines, preparation, ready);
            return false;
        }
        levelled = false;
        if (!follow(ownership, sidelines, preparation, ready, null) || ownership.isAsked()) {
            return false;
        }
        run.mirroring.end();
        if (run.goal == Goal.CAUGHT_UP && !ready.agenda().blocked().isEmpty()) {
            throw ReplicationException.stop(ready.agenda().blockedProblems());
        }
        return true;
    }

    /**
     * Takes histories one step towards an alteration or a load: through a former shape, then through the backlog, and then up to a
     * snapshot, which is so held only for a moment before it is read.
     */
    private void payArrears(
            Ownership ownership, Sidelines sidelines, Preparation preparation, Preparation.Ready ready) {
        Set<Table> interims = ready.agenda().interims().keySet();
        if (!interims.isEmpty()) {
            levelled = false;
            if (follow(ownership, sidelines, preparation, ready, null)) {
                interims.forEach(table -> outgrown.add(table.base().name()));
            }
        } else if (!levelled) {
            levelled = follow(ownership, sidelines, preparation, ready, null);
        } else {
            levelled = false;
            List<Table> tables =
                    ready.inArrears().stream().map(Destination::table).toList();
            try (Snapshot snapshot = source.snapshot(tables, 1)) {
                if (follow(ownership, sidelines, preparation, ready, new Fence(snapshot))) {
                    following = null;
                    preparation.reload(ready, snapshot);
                }
            }
        }
    }

    /** A run that has loaded nothing cannot say that the copy is current. */
    private boolean endWithoutLog(Preparation.Ready ready) {
        List<Problem> problems = new ArrayList<>(ready.agenda().blockedProblems());
        boolean mirrors = run.settings.conduct().mode() == Conduct.Mode.MIRROR;
        if (mirrors && ready.agenda().fresh().isEmpty() && run.goal != Goal.SETTLED) {
            problems.add(new Problem(
                    null,
                    "the source has no log to follow, and its tables have been loaded before",
                    "write `mode: refresh`, or " + Problem.RELOAD_ALL));
        }
        if (!problems.isEmpty()) {
            throw ReplicationException.stop(problems);
        }
        run.reporter.info(
                mirrors
                        ? "The source has no log, so later changes to it are not copied."
                        : "Refreshed " + Words.count(ready.destinations().size(), "table") + ".");
        return true;
    }

    /** The next round looks at the tables again, since a pause is the time to change or to load them. */
    private boolean hold(Ownership ownership, Sidelines sidelines, Preparation.Ready ready) {
        if (run.goal == Goal.CAUGHT_UP
                || (run.goal == Goal.SETTLED && !ready.inArrears().isEmpty())) {
            throw Pausing.cannotFinish();
        }
        if (run.goal == Goal.SETTLED) {
            return true;
        }
        run.underWay.countDown();
        run.reporter.info("Paused. The source keeps the changes until `millrace resume`.");
        while (!run.isStopping() && ownership.confirmPause() && !isAsked(ownership, ready) && !sidelines.areDue()) {
            run.rest(Pausing.LOOK_EVERY.plus(target.pace().cycle()));
        }
        return false;
    }

    /** Requests wait while a table is in a former shape. */
    private static boolean isAsked(Ownership ownership, Preparation.Ready ready) {
        return ready.agenda().interims().isEmpty() && ownership.isAsked();
    }

    /** Returns true if it has come to the end of what it has to pay, or else of a run that has one, with nothing left to set up. */
    private boolean follow(
            Ownership ownership,
            Sidelines sidelines,
            Preparation preparation,
            Preparation.Ready ready,
            @Nullable Fence fence) {
        if (run.goal != Goal.CAUGHT_UP) {
            ready.agenda().blockedProblems().forEach(problem -> run.reporter.warn("Not replicated: " + problem));
        }
        long quarantined = ready.progress().quarantinedInAll();
        if (quarantined > 0) {
            run.reporter.warn(
                    "The quarantine holds " + Words.count(quarantined, "change") + ". `millrace errors` lists them.");
        }
        Log log = source.log(ready.progress().id());
        Set<TableName> departed =
                ready.agenda().departed().stream().map(Table::name).collect(Collectors.toSet());
        // A round with tables that are gone ends once it has applied their last changes.
        boolean pays =
                !ready.agenda().interims().isEmpty() || !ready.inArrears().isEmpty();
        Position end = fence != null
                ? fence.snapshot().position()
                : run.ends() || pays || !departed.isEmpty() ? log.end() : null;
        AtomicBoolean cutShort = new AtomicBoolean();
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
                shapes -> requireNonNull(current.get()).runBetweenUnits(() -> ownership.save(shapes)));
        ApplySettings settings = run.apply().at(paceFor(ready.destinations()));
        Compensation compensation =
                run.compensation(ready.destinations(), ready.progress(), source, ready.position(), watch::needsSetUp);
        try (Applier applier = Summing.around(
                ScriptedApplier.around(
                        ownership.applier(ready.destinations(), compensation.fetched(), settings.imageBuilders()),
                        run.scripting,
                        ready.destinations(),
                        compensation.fetched()),
                ready.destinations(),
                target)) {
            run.underWay.countDown();
            Writer writer = new Writer(
                    applier,
                    ready.destinations(),
                    settings,
                    compensation,
                    new Writer.Start(ready.position(), ready.progress().mark() != null),
                    run.flow(log));
            current.set(writer);
            long changes = end != null && ready.position().covers(end)
                    ? 0
                    : apply(
                            ready,
                            writer,
                            noting(watch::needsSetUp, cutShort),
                            noting(
                                    () -> ownership.isPaused() || isAsked(ownership, ready) || sidelines.areDue(),
                                    cutShort),
                            end,
                            fence);
            run.reporter.info("Applied " + Words.count(changes, "change") + ", up to " + writer.durable() + ".");
            if (end == null || !writer.durable().covers(end)) {
                return false;
            }
        } catch (ReplicationException e) {
            // What a stream gave before it failed has been applied, unless the Writer was stopped.
            boolean applied = !cutShort.get() && !run.isStopping();
            if (fence != null && fence.isReached() && e.kind() == ReplicationException.Kind.CHANGED) {
                return applied;
            }
            Optional<TableName> ended = interimEndedBy(e, ready);
            if (ended.isEmpty()) {
                takeIn(e, watch);
            } else {
                doubt = true;
                ended.filter(table -> applied).ifPresent(outgrown::add);
            }
            return false;
        }
        preparation.drop(departed, ready.progress().tables());
        return pays || (run.ends() && !watch.needsSetUp());
    }

    private static BooleanSupplier noting(BooleanSupplier condition, AtomicBoolean held) {
        return () -> {
            boolean holds = condition.getAsBoolean();
            held.compareAndSet(false, holds);
            return holds;
        };
    }

    private static Optional<TableName> interimEndedBy(ReplicationException failure, Preparation.Ready ready) {
        boolean ofTable = failure.kind() == ReplicationException.Kind.CHANGED
                || failure.kind() == ReplicationException.Kind.STALE;
        return ready.agenda().interims().keySet().stream()
                .map(table -> table.base().name())
                .filter(table -> ofTable
                        && table.equals(MappingName.parse(failure.table()).table()))
                .findAny();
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
                Summing.isNeeded(destinations) ? Collections.max(List.of(pace.cycle(), Summing.CYCLE)) : pace.cycle());
    }

    private long apply(
            Preparation.Ready ready,
            Writer writer,
            BooleanSupplier changed,
            BooleanSupplier called,
            @Nullable Position end,
            @Nullable Fence fence) {
        try (ChangeStream stream = run.mirroring.around(stream(ready, fence))) {
            run.reporter.info("Following " + Words.count(ready.destinations().size(), "table") + " from "
                    + ready.position() + ", by " + run.apply().strategy() + ".");
            Following current = new Following(stream, writer, changed, called, target.pace(), end);
            following = current;
            if (run.isStopping()) {
                current.stop();
            }
            return current.run();
        }
    }

    /** Throws a failure again, unless another round may get past it. A refusal may be the first sign of a schema change. */
    private void takeIn(ReplicationException failure, CatalogWatch watch) {
        if (failure.kind() == ReplicationException.Kind.STALE) {
            stale.put(failure.table(), String.valueOf(failure.getMessage()));
        } else if (failure.kind() != ReplicationException.Kind.CHANGED
                && (failure.kind() == ReplicationException.Kind.TRANSIENT || run.isStopping() || !watch.needsSetUp())) {
            throw failure;
        }
        doubt = true;
    }

    private ChangeStream stream(Preparation.Ready ready, @Nullable Fence fence) {
        Log log = source.log(ready.progress().id());
        Function<Table, TableProgress> states =
                table -> requireNonNull(ready.tables().get(table));
        Map<Table, Interest> interests = interests(
                ready.destinations(),
                table -> log.position(requireNonNull(states.apply(table).since())),
                table -> states.apply(table).lineage());
        if (run.settings.scripts().executes()) {
            // An execute event may ask for any old value that the source logs.
            interests = new HashMap<>(interests);
            interests.replaceAll((table, interest) ->
                    table.fullBeforeImages() ? new Interest(interest.since(), interest.lineage(), true) : interest);
        }
        ChangeStream stream = fence == null
                ? log.follow(ready.position(), interests)
                : fence.around(log.followUpTo(
                        ready.position(), interests, fence.snapshot().position()));
        Mark mark = ready.progress().mark();
        return mark == null ? stream : new Unapplied(stream, log.position(mark.end()), mark.changes());
    }

    private static void recordError(Ownership ownership, ReplicationException error) {
        try {
            ownership.recordError(String.valueOf(error.getMessage()));
        } catch (ReplicationException e) {
            error.addSuppressed(e);
        }
    }

    void stop() {
        Following current = following;
        if (current == null) {
            abort();
        } else {
            current.stop();
        }
    }

    void abort() {
        Following current = following;
        if (current != null) {
            current.stop();
        }
        source.close();
        target.close();
    }
}
