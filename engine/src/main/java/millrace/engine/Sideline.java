package millrace.engine;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import millrace.api.connector.Daemons;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Position;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.source.ChangeStream;
import millrace.api.source.Log;
import millrace.api.source.Snapshot;
import millrace.api.source.Source;
import millrace.api.source.Survey;
import millrace.api.target.Applier;
import millrace.api.target.Destination;
import millrace.api.target.Loader;
import millrace.api.target.Ownership;
import millrace.api.target.Pace;
import millrace.api.target.TableProgress;
import millrace.api.target.TableProgress.Phase;
import millrace.api.target.Target;
import millrace.api.target.Term;
import millrace.engine.compensate.Compensation;
import millrace.engine.load.Batcher;
import millrace.engine.load.Creation;
import millrace.engine.load.LoadOrder;
import millrace.engine.load.Reload;
import millrace.engine.script.Refreshing;
import millrace.engine.setup.Mappings;
import millrace.engine.share.Share;
import millrace.engine.threads.Threads;
import millrace.engine.write.ApplySettings;
import millrace.engine.write.Flow;
import millrace.engine.write.Writer;

/**
 * Reloads some tables on connections of its own while the others flow, and then catches them up on a branch of the log.
 *
 * <p>It stores no state. The owner stops at some position, the sideline goes at least as far, and only then is its position stored
 * as the tables' snapshot position. After a kill before that, they are still marked and are reloaded again.
 */
final class Sideline {
    /** A stretch of the log that takes less is short enough for the other tables to wait for. */
    private static final Duration SHORT = Duration.ofMillis(400);

    private static final int MOST_STRETCHES = 20;
    private static final Duration REST = Duration.ofMillis(100);

    /** It has this small a part of the memory for units of work. */
    private static final int SHARE = 4;

    private final Run run;
    private final Term term;
    private final Map<TableName, TableProgress> tables;
    private final CompletableFuture<Position> handOver = new CompletableFuture<>();
    private final CompletableFuture<Map<TableName, TableProgress>> outcome;
    private final List<Runnable> closers = new CopyOnWriteArrayList<>();
    private volatile boolean caughtUp;
    private volatile boolean cancelled;

    Sideline(Run run, Term term, Map<TableName, TableProgress> tables) {
        this.run = run;
        this.term = term;
        this.tables = tables;
        this.outcome =
                CompletableFuture.supplyAsync(() -> run.endpoints.withBoth(this::work), Daemons.onePerTask("sideline"));
    }

    Set<TableName> tables() {
        return tables.keySet();
    }

    /** Whether {@link #finishAt} would not take long. */
    boolean isDue() {
        return caughtUp || outcome.isDone();
    }

    /** Returns the states to store. There are none if the tables changed meanwhile, and have to start again. */
    Map<TableName, TableProgress> finishAt(Position applied) {
        handOver.complete(applied);
        return Threads.await(outcome::get);
    }

    /** Returns once it can commit nothing more. */
    void cancel() {
        cancelled = true;
        closers.forEach(Runnable::run);
        Threads.await(outcome.handle((states, failure) -> true)::get);
    }

    private Map<TableName, TableProgress> work(Source source, Target target) {
        closers.addAll(List.of(source::close, target::close));
        try {
            Survey survey = survey(source);
            return cancelled || hasDrifted(source, survey) ? Map.of() : reload(source, target, survey.tables());
        } catch (ReplicationException e) {
            if (e.isOfAlteredTable() || hasDrifted(source, survey(source))) {
                return Map.of();
            }
            throw e;
        }
    }

    private Map<TableName, TableProgress> reload(Source source, Target target, List<Table> surveyed) {
        Ownership ownership = target.assist(term);
        Creation creation = new Creation(source, target, ownership, run.reporter);
        creation.define(
                surveyed.stream().filter(table -> stateOf(table).created()).toList());
        List<Destination> destinations = creation.createMissing(target.inspect(surveyed.stream()
                        .map(table -> Mappings.of(table, run.settings, source, problem -> {}))
                        .toList())
                .destinations());
        Log log = source.log(term.id());
        Position since;
        ChangeStream stream;
        try (Snapshot snapshot = source.snapshot(surveyed, 1)) {
            Refreshing refreshing = new Refreshing(run.scripting, List.of());
            Reload reload = new Reload(target, ownership, run.reporter, snapshot, refreshing, LoadOrder.AS_ENFORCED);
            try (Snapshot.PartReader reader = snapshot.reader();
                    Loader loader = ownership.loader()) {
                Batcher batcher = new Batcher(
                        loader, run.settings.filling(run.scripting, target.pace()), refreshing, () -> false);
                for (Destination destination : destinations) {
                    boolean mends = stateOf(destination.table()).phase() == Phase.REPAIRING;
                    reload.run(List.of(destination), mends, reader, batcher);
                }
                destinations.forEach(destination -> creation.index(destination, loader));
            }
            destinations = creation.inspect(destinations);
            since = snapshot.position();
            stream = log.branch(snapshot, Pursuit.interests(destinations, table -> since, table -> ""));
        }
        try (stream) {
            String reached =
                    catchUp(source, ownership, destinations, stream, since).toString();
            return destinations.stream()
                    .collect(Collectors.toMap(
                            destination -> destination.table().name(),
                            destination -> TableProgress.of(
                                            destination,
                                            Phase.FOLLOWING,
                                            stateOf(destination.table()).created(),
                                            reached)
                                    .withRenames(stateOf(destination.table()).renames())));
        }
    }

    private Position catchUp(
            Source source, Ownership ownership, List<Destination> destinations, ChangeStream stream, Position since) {
        Log log = source.log(term.id());
        ApplySettings settings = run.apply()
                .within(run.apply().unitBytes() / SHARE, run.apply().imageBuilders())
                .at(Pace.ONE_WRITER);
        Share share = run.settings.conduct().share();
        Flow flow = new Flow(
                run.settings.queue(), Flow.UNBOUNDED, run.tablesInUnit(), share, (changes, end, apply) -> apply.run());
        Compensation compensation = run.compensation(
                destinations, ownership.progress(), source, since, () -> hasDrifted(source, survey(source)));
        Applier applier = ownership.applier(destinations, compensation.fetched(), settings.imageBuilders());
        Position reached = since;
        for (int stretches = 1; !cancelled; stretches++) {
            long began = System.nanoTime();
            Position last = handOver.getNow(null);
            Position end = last != null ? last : log.end();
            if (!reached.covers(end)) {
                Writer writer = new Writer(
                        applier, destinations, settings, compensation, new Writer.Start(reached, false), flow);
                new Following(stream, writer, () -> false, () -> false, Pace.FREE, end).run(share.watchers());
                reached = writer.durable();
            }
            if (last != null) {
                break;
            }
            caughtUp |= System.nanoTime() - began < SHORT.toNanos() || stretches >= MOST_STRETCHES;
            if (caughtUp) {
                stream.acknowledge(reached);
                Threads.await(handOver.thenApply(position -> true)
                        .completeOnTimeout(false, REST.toMillis(), TimeUnit.MILLISECONDS)::get);
            }
        }
        return reached;
    }

    private Survey survey(Source source) {
        return source.survey((table, inDefaultSchema) -> tables.containsKey(table), term.id());
    }

    private boolean hasDrifted(Source source, Survey survey) {
        Map<TableName, String> shapes = new HashMap<>();
        tables.forEach((table, state) -> shapes.put(table, state.shape()));
        return survey.hasDriftedFrom(shapes, source);
    }

    private TableProgress stateOf(Table table) {
        return requireNonNull(tables.get(table.name()));
    }
}
