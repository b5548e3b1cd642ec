package millrace.engine;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
import millrace.api.source.Source;
import millrace.api.target.Applier;
import millrace.api.target.Destination;
import millrace.api.target.Mark;
import millrace.api.target.Ownership;
import millrace.api.target.Pace;
import millrace.api.target.Pause;
import millrace.api.target.TableProgress;
import millrace.api.target.Target;
import millrace.engine.compensate.Compensation;
import millrace.engine.kind.Summing;
import millrace.engine.parallel.Unapplied;
import millrace.engine.report.Words;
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
    private boolean doubt;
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
        try (Sidelines sidelines =
                new Sidelines(run, ownership, !run.ends() && target.pace().writers() > 1)) {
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

    private boolean round(Ownership ownership, Sidelines sidelines) {
        following = null;
        sidelines.collect(source);
        Preparation preparation = new Preparation(run.settings, source, target, ownership, run.reporter, sidelines);
        Preparation.Ready ready = preparation.run(Map.copyOf(stale), doubt);
        stale.clear();
        doubt = false;
        if (!source.hasLog()) {
            return endWithoutLog(ready);
        }
        sidelines.start(ready);
        if (ready.progress().pause() != Pause.NONE) {
            return hold(ownership, sidelines);
        }
        if (!follow(ownership, sidelines, preparation, ready) || ownership.isAsked()) {
            return false;
        }
        if (run.goal == Goal.CAUGHT_UP && !ready.agenda().blocked().isEmpty()) {
            throw ReplicationException.stop(ready.agenda().blockedProblems());
        }
        return true;
    }

    /** A run that has loaded nothing cannot say that the copy is current. */
    private boolean endWithoutLog(Preparation.Ready ready) {
        List<Problem> problems = new ArrayList<>(ready.agenda().blockedProblems());
        if (ready.agenda().fresh().isEmpty() && run.goal != Goal.SETTLED) {
            problems.add(new Problem(
                    null,
                    "the source has no log to follow, and its tables have been loaded before",
                    Problem.RELOAD_ALL));
        }
        if (!problems.isEmpty()) {
            throw ReplicationException.stop(problems);
        }
        run.reporter.info("The source has no log, so later changes to it are not copied.");
        return true;
    }

    /** The next round looks at the tables again, since a pause is the time to change or to load them. */
    private boolean hold(Ownership ownership, Sidelines sidelines) {
        if (run.goal == Goal.CAUGHT_UP) {
            throw Pausing.cannotFinish();
        }
        if (run.goal == Goal.SETTLED) {
            return true;
        }
        run.underWay.countDown();
        run.reporter.info("Paused. The source keeps the changes until `millrace resume`.");
        while (!run.isStopping() && ownership.confirmPause() && !ownership.isAsked() && !sidelines.areDue()) {
            run.rest(Pausing.LOOK_EVERY.plus(target.pace().cycle()));
        }
        return false;
    }

    /** Returns true if the run has an end, and has reached it with nothing left to set up. */
    private boolean follow(Ownership ownership, Sidelines sidelines, Preparation preparation, Preparation.Ready ready) {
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
        Position end = run.ends() || !departed.isEmpty() ? log.end() : null;
        AtomicReference<Writer> current = new AtomicReference<>();
        CatalogWatch watch = new CatalogWatch(
                source,
                run.settings.tables(),
                ready,
                shapes -> requireNonNull(current.get()).runBetweenUnits(() -> ownership.save(shapes)));
        ApplySettings settings = run.settings.apply().at(paceFor(ready.destinations()));
        Compensation compensation =
                run.compensation(ready.destinations(), ready.progress(), source, ready.position(), watch::needsSetUp);
        try (Applier applier = Summing.around(
                ownership.applier(ready.destinations(), compensation.fetched(), settings.imageBuilders()),
                ready.destinations(),
                target)) {
            run.underWay.countDown();
            Writer writer = new Writer(
                    applier,
                    ready.destinations(),
                    settings,
                    compensation,
                    new Writer.Start(ready.position(), ready.progress().mark() != null));
            current.set(writer);
            long changes = end != null && ready.position().covers(end)
                    ? 0
                    : apply(
                            ready,
                            writer,
                            watch,
                            () -> ownership.isPaused() || ownership.isAsked() || sidelines.areDue(),
                            end);
            run.reporter.info("Applied " + Words.count(changes, "change") + ", up to " + writer.durable() + ".");
            if (end == null || !writer.durable().covers(end)) {
                return false;
            }
        } catch (ReplicationException e) {
            takeIn(e, watch);
            return false;
        }
        preparation.drop(departed, ready.progress().tables());
        return run.ends() && !watch.needsSetUp();
    }

    /** Sequences and sums are given out anew after a kill, so no part of a unit that has them may be committed alone. */
    private Pace paceFor(List<Destination> destinations) {
        Pace pace = target.pace();
        if (destinations.stream()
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
            CatalogWatch watch,
            BooleanSupplier called,
            @Nullable Position end) {
        try (ChangeStream stream = stream(ready)) {
            run.reporter.info("Following " + Words.count(ready.destinations().size(), "table") + " from "
                    + ready.position() + ", by " + run.settings.apply().strategy() + ".");
            Following current = new Following(stream, writer, watch::needsSetUp, called, target.pace(), end);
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

    private ChangeStream stream(Preparation.Ready ready) {
        Log log = source.log(ready.progress().id());
        Function<Table, TableProgress> states =
                table -> requireNonNull(ready.tables().get(table));
        ChangeStream stream = log.follow(
                ready.position(),
                interests(
                        ready.destinations(),
                        table -> log.position(requireNonNull(states.apply(table).since())),
                        table -> states.apply(table).lineage()));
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
