package millrace.engine.sync;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Bookmark;
import millrace.api.data.Position;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.source.Interest;
import millrace.api.source.Log;
import millrace.api.source.Source;
import millrace.api.source.Survey;
import millrace.api.source.TableFilter;
import millrace.api.target.Destination;
import millrace.api.target.Ownership;
import millrace.api.target.Progress;
import millrace.api.target.TableProgress;
import millrace.api.target.Target;
import millrace.engine.connect.Reverse;
import millrace.engine.report.Reporter;
import org.jspecify.annotations.Nullable;

/**
 * The direction from the branch to the hub as a replication of its own, whose state the hub stores. It loads nothing and alters nothing:
 * it only keeps the branch's log for the copies, and knows how to read their older rows.
 */
final class Uplink implements AutoCloseable {
    private static final String REVERSED = "on the way back, where source and target swap names: ";

    /** Stands for a position seen, with the place in the branch's log up to which its marks say nothing. */
    private static final String BLIND = "nothing until ";

    private static final int CLAIMS = 100;
    private static final Duration CLAIM_EVERY = Duration.ofMillis(50);

    final Target hub;
    private final Reverse reverse;
    private final String id;
    private final Log hubLog;
    private final Reporter reporter;
    private volatile @Nullable MarkedSource branch;
    private @Nullable Ownership ownership;
    private @Nullable Position position;

    /** Whether the branch's log has proved not to {@linkplain Unsettled#beginsWithGap begin with a gap}. */
    private boolean goesOn;

    private final Map<Table, Interest> interests = new HashMap<>();
    private volatile BooleanSupplier drifted = () -> false;

    /** The id is that of the replication from the hub to the branch. */
    Uplink(Reverse reverse, String id, Log hubLog, Reporter reporter) {
        this.reverse = reverse;
        this.id = id;
        this.hubLog = hubLog;
        this.reporter = reporter;
        this.hub = open(reverse, id);
    }

    /** The hub as the target of a replication's other direction. */
    static Target open(Reverse reverse, String id) {
        Target hub = reverse.target().apply("sync of " + id);
        hub.sync().expectLocalWrites();
        return hub;
    }

    static Problem reversed(Problem problem) {
        return new Problem(problem.table(), REVERSED + problem.cause(), problem.remedy(), problem.fix());
    }

    static ReplicationException reversed(ReplicationException failure) {
        return reversed(failure, "A later change to that row, where it was written, mends it too");
    }

    /** The advice is for a change that the hub refuses. */
    static ReplicationException reversed(ReplicationException failure, String advice) {
        String also = failure.kind() == ReplicationException.Kind.REJECTED ? ". " + advice : "";
        return String.valueOf(failure.getMessage()).contains(REVERSED)
                ? failure
                : new ReplicationException(failure.kind(), REVERSED + failure.getMessage() + also, failure);
    }

    /** The branch's tables that are these copies. */
    static TableFilter named(List<Destination> copies) {
        return spelled(copies.stream().map(copy -> copy.name().toString()).toList());
    }

    static TableFilter spelled(Collection<String> copies) {
        Set<String> folded = copies.stream().map(Uplink::folded).collect(Collectors.toSet());
        return (table, inDefaultSchema) -> folded.contains(folded(table.toString()));
    }

    /** A server may fold the case of a copy's name. */
    static String folded(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    /** Does work on the way back, whose failures then say so. */
    static <T> T reversing(Supplier<T> work) {
        try {
            return work.get();
        } catch (ReplicationException e) {
            throw e.kind() == ReplicationException.Kind.CHANGED
                    ? ReplicationException.retry(e.table() + " was altered at the target while it was read")
                    : reversed(e);
        }
    }

    static void runReversed(Runnable work) {
        reversing(() -> {
            work.run();
            return true;
        });
    }

    /** Only the owner of the other direction calls this, so it waits for no more than the end of a former owner's connection. */
    Ownership claim() {
        for (int tries = 1; ownership == null; tries++) {
            ownership = hub.claim();
            if (ownership != null) {
                hub.sync().join(id, true);
            } else if (tries == CLAIMS) {
                throw ReplicationException.retry("a former process still holds the replication at the source");
            } else {
                LockSupport.parkNanos(CLAIM_EVERY.toNanos());
            }
        }
        return ownership;
    }

    MarkedSource branch() {
        MarkedSource known = branch;
        if (known == null) {
            known = new MarkedSource(reverse.source().get());
            branch = known;
        }
        return known;
    }

    /**
     * The stored state, unless there is a gap in the branch's log.
     *
     * @param startsOver whether the user has all tables loaded again. The log is then opened anew, past a gap.
     */
    Progress progress(boolean startsOver) {
        Progress progress = claim().progress();
        if (startsOver && progress.bookmark() != null && beginsWithGap(progress)) {
            reporter.warn("the target's log has a gap, so its own changes since "
                    + progress.bookmark().position() + " cannot arrive, and the load replaces them");
            claim().forget(progress.tables().keySet());
            claim().startOver();
            return progress(false);
        }
        stopAtAny(branch().log(progress.id()).check(progress.bookmark()));
        return progress;
    }

    private boolean beginsWithGap(Progress progress) {
        goesOn = goesOn || !new Unsettled(branch(), id, progress, null).beginsWithGap();
        return !goesOn;
    }

    /**
     * Has the branch log its copies, and finds how to read them.
     *
     * @param copies the stored state of the hub's tables that have one
     */
    Shapes.Tracking capture(Collection<TableProgress> copies, Shapes shapes) {
        Progress progress = progress(false);
        Log log = branch().log(progress.id());
        TableFilter wanted = spelled(copies.stream().map(TableProgress::copy).toList());
        List<Table> tables = loggable(copies, wanted, progress.id());
        Position before = progress.bookmark() == null ? null : log.end();
        Bookmark bookmark = log.open(tables, progress.bookmark());
        if (!bookmark.equals(progress.bookmark())) {
            claim().save(bookmark);
        }
        position = log.position(bookmark.position());
        // Opening the log is part of a table's shape.
        tables = branch().survey(wanted, progress.id()).tables();
        Map<TableName, String> captured = tables.stream().collect(Collectors.toMap(Table::name, Table::shape));
        drifted = () -> branch().survey(wanted, progress.id()).hasDriftedFrom(captured, branch());
        Shapes.Tracking tracking = shapes.track(
                tables,
                branch().marksFor(tables),
                progress.tables(),
                log,
                position,
                requireNonNullElse(before, position));
        tracking.readings().forEach(reading -> interests.put(reading.logged(), reading.interest()));
        return tracking;
    }

    /** Whether a copy has changed since the latest {@link #capture}. PostgreSQL's log has nothing of a table that has taken a copy's place. */
    boolean hasDrifted() {
        return drifted.getAsBoolean();
    }

    /** Stores these states, and forgets all others. */
    void store(Map<TableName, TableProgress> states) {
        Map<TableName, TableProgress> stored = claim().progress().tables();
        Map<TableName, TableProgress> changed = new HashMap<>(states);
        changed.entrySet().removeIf(state -> state.getValue().equals(stored.get(state.getKey())));
        Set<TableName> gone = new HashSet<>(stored.keySet());
        gone.removeAll(states.keySet());
        claim().save(changed);
        claim().forget(gone);
    }

    /** A copy that Millrace has created is its own to alter, and has no key until it is loaded. */
    private List<Table> loggable(Collection<TableProgress> copies, TableFilter wanted, String logId) {
        Set<String> created = new HashSet<>();
        Set<String> unfinished = new HashSet<>();
        for (TableProgress copy : copies) {
            if (copy.created()) {
                created.add(copy.copy());
            }
            if (copy.created() && copy.phase() != TableProgress.Phase.FOLLOWING) {
                unfinished.add(copy.copy());
            }
        }
        Survey survey = branch().survey(wanted, logId);
        List<Runnable> fixes = survey.tables().stream()
                .filter(table -> !table.fullBeforeImages()
                        && created.contains(table.name().toString()))
                .flatMap(table -> Stream.ofNullable(
                        branch().lackOfBeforeImages(table, "sync").fix()))
                .toList();
        fixes.forEach(Runnable::run);
        Survey mended = fixes.isEmpty() ? survey : branch().survey(wanted, logId);
        Set<TableName> waiting = mended.tables().stream()
                .filter(table -> table.fullBeforeImages()
                        && unfinished.contains(table.name().toString()))
                .map(Table::name)
                .collect(Collectors.toSet());
        stopAtAny(mended.captureProblems().stream()
                .filter(problem -> !waiting.contains(problem.table()))
                .toList());
        return mended.tables();
    }

    private static void stopAtAny(List<Problem> problems) {
        if (!problems.isEmpty()) {
            throw ReplicationException.stop(
                    problems.stream().map(Uplink::reversed).toList());
        }
    }

    /** How far the branch's log is settled, as of the latest {@link #capture}. */
    Position position() {
        return requireNonNull(position);
    }

    /** How much of the hub's log the branch had there. Null if it had none yet. */
    @Nullable
    Position seen() {
        String stored = hub.sync().seen(id);
        return stored == null || stored.isEmpty() || stored.startsWith(BLIND) ? null : hubPosition(stored);
    }

    /** For when the hub's log is opened anew. A restored hub has lost the positions that the branch has seen, and gives them to new changes. */
    void forgetSeen() {
        hub.sync().see(BLIND + branch().peer().flushedEnd());
    }

    /** The end of the branch's log at that time, unless it is settled past there. */
    @Nullable
    Position blindUntil() {
        String stored = hub.sync().seen(id);
        return stored != null && stored.startsWith(BLIND)
                ? branch().log(claim().term().id()).position(stored.substring(BLIND.length()))
                : null;
    }

    Position hubPosition(String stored) {
        return hubLog.position(stored);
    }

    /** The branch's log from {@link #position}, for these of the captured tables. */
    MarkedStream follow(List<Pair> pairs) {
        Map<Table, Interest> wanted = new HashMap<>();
        pairs.forEach(pair -> wanted.put(pair.logged, requireNonNull(interests.get(pair.logged))));
        return branch().follow(claim().term().id(), id, position(), wanted);
    }

    /** Any thread may call this. */
    @Override
    public void close() {
        hub.close();
        Optional.ofNullable(branch).ifPresent(Source::close);
    }
}
