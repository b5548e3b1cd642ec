package millrace.engine.sync;

import static java.util.Objects.requireNonNull;
import static millrace.engine.sync.Uplink.reversing;
import static millrace.engine.sync.Uplink.runReversed;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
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
import millrace.api.target.Ownership;
import millrace.api.target.Progress;
import millrace.api.target.TableProgress;
import millrace.api.target.Target;
import millrace.engine.connect.Reverse;
import millrace.engine.plan.TableRules;
import millrace.engine.report.Reporter;
import millrace.engine.report.Words;
import millrace.engine.setup.Agenda;
import millrace.engine.setup.Preparation;
import millrace.engine.setup.Settings;
import millrace.engine.setup.Strandings;
import org.jspecify.annotations.Nullable;

/**
 * Makes a replication two-way. The file's source is the <em>hub</em>, and its target a <em>branch</em>. The hub's changes go down the
 * usual pipeline, through a {@link Descent} and a {@link BranchApplier}. The branch's go up through an {@link Ascent}, to the same kind of
 * applier. Branches share nothing but the hub's log, so each may have a process of its own.
 *
 * <h2>The protocol</h2>
 *
 * <ol>
 *   <li>Each transaction of Millrace begins by changing its replication's mark, so either log tells which changes to leave out. Those of
 *       another branch count as the hub's own. A note has the times at which they were first committed.
 *   <li>The branch takes all that comes down, whatever it holds, and its mark stores the hub's position in the same commit. So the
 *       branch's log says for each of its own changes how much of the hub's log it had <em>seen</em>.
 *   <li>A change conflicts with each change to its row that the hub's log has after that position. The {@link Journal} has those. No value
 *       is compared, so one that changed and changed back is a conflict like any other.
 *   <li>Only the hub decides. A winner is written, and a note asks for its row to be <em>sent again</em>. A loser is not written. The
 *       conflict is stored in the same transaction, together with the position in the branch's log.
 *   <li>After writing, and with the rows still locked, the {@link Hearing} reads the hub's log to its end once more. A change that shows
 *       only now is a late conflict. If it wins, its row is put back before the commit. (A conflict also counts as late if the hub's
 *       change was on its way down when the branch's showed. That changes only which event a script gets.)
 * </ol>
 *
 * Reading to the end means only that the journal has each transaction that has let go of its locks. So the {@link Vigil} does not wait where
 * the hub shows that the branch's own were the only ones, and that those asked for nothing.
 *
 * <h2>Why it converges</h2>
 *
 * Take one row and one branch, once writes have stopped and both logs are read. Call a <em>touch</em> whatever comes down for that row: a
 * change, a resend, a truncation, a load or an eviction. Let c be the branch's last change to it.
 *
 * <ul>
 *   <li>If no touch came after c, the branch has c. Then the hub's log has none after what c had seen, so c met no rival and was written,
 *       and nobody wrote after it. The hub has c too.
 *   <li>Otherwise the branch has the last touch. That is the hub's row at some place p of its log, and only a write of this branch after p
 *       could make the hub differ. Such a write had not seen p, since the touch came after all of them. Whoever wrote at p had let go of
 *       the row before that write locked it, so step 5 found the touch, and asked for a resend. That would be a later touch than the last.
 * </ul>
 *
 * A resend is fetched when its note is read, so it may be ahead of the log, which then only repeats it. It is withheld while a newer change
 * to the row is about to be settled, because that one leaves the row equal by the same argument. An eviction is a touch that is not the
 * hub's row, so it always asks for a resend. A load, or a truncation at the hub, touches rows that no log names: a change that had not seen
 * it is always sent again, and there alone the hub's row is compared with the one that the change started from. "The hub has c"
 * holds of its values, and {@link Respelling} makes their spellings equal too.
 *
 * <p>Traffic ends, since only an application's change or an eviction causes a resend, and the rows that are sent from a quiet hub cannot
 * evict one another. No write is lost unrecorded: the hub drops one of the branch's only in step 4, and overwrites one that the branch had
 * not seen only there or in step 5.
 *
 * <h2>Kills and restores</h2>
 *
 * Each direction commits its position with its rows. The journal is not stored: the hub keeps its log from the position seen by the last
 * settled change, and the next round reads it from there again.
 *
 * <p>A restored hub gives the positions that it has lost to other changes. So whenever its log is opened anew, the branch's older marks count as
 * having seen nothing, and their changes meet the load as any others do that are older than it.
 *
 * <p>Comparing each change's old row with the present one would need no journal. But it cannot see a value that changed back, cannot date the
 * rival, and has to compare two engines' values. Letting each side decide for itself swaps values for ever.
 */
public final class Sync implements AutoCloseable {
    private final Reverse reverse;
    private final MarkedSource source;
    private final Target target;
    private final Ownership ownership;
    private final Settings settings;
    private final Reporter reporter;
    private final String id;
    private final Log log;

    /** For some tables, the position before which the hub's log cannot be read again. */
    private final Map<TableName, Position> unreadable = new HashMap<>();

    private final Shapes shapes = new Shapes();

    private volatile @Nullable Uplink uplink;
    private volatile Map<Table, Pair> pairs = Map.of();
    private volatile @Nullable Descent descent;
    private final Evictions evictions = new Evictions();
    private volatile @Nullable Respellings respellings;
    private boolean warned;
    private boolean historyIsConfirmed;

    /** The source is a {@link MarkedSource}. */
    public Sync(
            Reverse reverse, Source source, Target target, Ownership ownership, Settings settings, Reporter reporter) {
        this.reverse = reverse;
        this.source = (MarkedSource) source;
        this.target = target;
        this.ownership = ownership;
        this.settings = settings;
        this.reporter = reporter;
        this.id = ownership.term().id();
        this.log = source.log(id);
    }

    /** A stop as its user has to hear it. The branch may have the only copy of what a gap has cost the hub. */
    public static ReplicationException withCaution(ReplicationException stop) {
        return stop.kind() == ReplicationException.Kind.FATAL && stop.names(Problem.RELOAD_ALL)
                ? new ReplicationException(
                        stop.kind(),
                        stop.getMessage() + ". That can overwrite rows which only the target has, so save those first",
                        stop)
                : stop;
    }

    /** Comes before the hub's log is opened. */
    public void begin() {
        Progress progress = ownership.progress();
        List<Problem> problems = SyncCheck.ofSetUp(target, settings, progress);
        Problem.stopAtAny(problems);
        reversing(() -> uplink().claim());
        target.sync().join(id, false);
        source.whenLogMoves(() -> target.sync().see(""));
    }

    private Uplink uplink() {
        Uplink known = uplink;
        if (known == null) {
            known = new Uplink(reverse, id, log, reporter);
            uplink = known;
        }
        return known;
    }

    /** Comes before anything on an agenda is done. */
    public void clear(Agenda agenda, Progress progress) {
        if (progress.bookmark() == null && !progress.tables().isEmpty()) {
            startOver();
        }
        Strandings.findWithoutLog(source.peer(), agenda, progress);
        if (Clearance.isNeeded(agenda, progress)) {
            new Clearance(reversing(() -> uplink().branch()), id, agenda, progress).give(uplink());
        }
    }

    /** A gap in the branch's log ends here, and not only at the load, which an error may put off. */
    private void startOver() {
        if (reversing(() -> uplink().progress(true)).bookmark() == null) {
            capture();
        }
        runReversed(uplink()::forgetSeen);
    }

    /** Comes once all on an agenda is done. */
    public void endChangeovers() {
        new Changeover(uplink(), id, ownership.progress()).end();
    }

    /** Has the branch log its copies. Comes before a row is loaded, so that no write to a copy that has rows goes unlogged. */
    public void capture() {
        captured();
    }

    private List<Shapes.Reading> captured() {
        Progress progress = ownership.progress();
        List<TableProgress> copies = progress.tables().values().stream()
                .filter(table -> table.hasCopy() && table.phase() != TableProgress.Phase.DROPPED)
                .toList();
        Shapes.Tracking tracking = reversing(() -> uplink().capture(copies, shapes));
        Custody custody = new Custody(progress);
        Problem.stopAtAny(custody.problems(tracking.losses(), Set.of()));
        runReversed(() -> uplink().store(custody.keepingLoads(tracking.states())));
        return tracking.readings();
    }

    /** For the hub's changes. */
    public Applier around(Applier applier) {
        Respellings own = new Respellings(source);
        respellings = own;
        return new BranchApplier(
                applier,
                table -> pairs.get(table),
                table -> evictions.note(table, requireNonNull(descent).traffic()),
                own);
    }

    /**
     * Starts both directions, and returns the hub's changes. Closing the stream ends the other direction too.
     *
     * @param ends whether the stream is to end once all that either side has committed by now is at both
     */
    public ChangeStream follow(Preparation.Ready ready, Map<Table, Interest> interests, boolean ends) {
        refuseBlockedCopies(ready);
        List<Shapes.Reading> logged = captured();
        Uplink link = uplink();
        List<Destination> copies = ready.destinations().stream()
                .filter(copy -> !ready.agenda().departed().contains(copy.table()))
                .toList();
        Position seen = link.seen();
        Predicate<Table> reloaded = table -> seen == null
                || !seen.covers(requireNonNull(interests.get(table)).since());
        Pairs paired = Pairs.reading(copies, logged, reloaded, source.peer(), link.hub, settings);
        Problem.stopAtAny(paired.problems());
        warnOfNumbers(paired, link);
        pairs = paired.all().stream().collect(Collectors.toMap(pair -> pair.hub, pair -> pair));
        evictions.beginRound();
        target.sync().see(ready.position().toString());

        Map<Table, Interest> readable = new HashMap<>(interests);
        readable.replaceAll((table, interest) ->
                new Interest(later(interest.since(), unreadable.get(table.name())), interest.lineage(), true));
        Position from = start(readable.values(), seen, ready.position());
        if (!historyIsConfirmed && !from.covers(ready.position())) {
            // The stream proves no more than the history up to its own start.
            source.confirmHistory(id, ready.position());
        }
        historyIsConfirmed = true;
        Map<Pair, Position> knownSince = new HashMap<>();
        pairs.forEach((table, pair) ->
                knownSince.put(pair, requireNonNull(readable.get(table)).since()));
        HubNames names = new HubNames(source.peer(), id, paired.all());
        Journal journal = new Journal(paired.all(), log::position, from);
        HubSide hub = new HubSide(
                reversing(() -> link.claim().applier(paired.atHub(), new HubSide.Unfetched(), 1)),
                TableRules.of(paired.atHub()),
                settings.apply().strategy(),
                source.peer(),
                journal,
                new Vigil(source.peer().lookout(source.marksFor(readable.keySet()), id), journal),
                names,
                knownSince);
        MarkedStream down = source.follow(id, id, from, readable);
        try {
            Ascent ascent = reversing(() -> {
                Position backlogEnd = link.branch().peer().flushedEnd();
                return new Ascent(link, link.follow(paired.all()), hub, new Judge(settings), backlogEnd, ends);
            });
            Descent started = new Descent(down, ascent, hub, from, ready.position(), new RoundListener());
            descent = started;
            return started;
        } catch (RuntimeException e) {
            down.close();
            throw e;
        }
    }

    /** The other tables could not go on without passing its changes at the branch. */
    private static void refuseBlockedCopies(Preparation.Ready ready) {
        ready.agenda().blocked().forEach((table, problems) -> {
            TableProgress state = ready.progress().tables().get(table.name());
            if (state != null && state.hasCopy()) {
                throw ReplicationException.stop(problems);
            }
        });
    }

    private void warnOfNumbers(Pairs paired, Uplink link) {
        if (!warned) {
            warned = true;
            Numbers.ofPairs(paired.all(), source.peer(), link.branch().peer())
                    .forEach(problem -> reporter.warn(problem.toString()));
        }
    }

    /** Where the journal has to begin. The log has nothing of use from before every table's load, and may no longer have that. */
    private static Position start(Collection<Interest> interests, @Nullable Position seen, Position applied) {
        Position oldestLoad = interests.stream().map(Interest::since).reduce(applied, Sync::earlier);
        return earlier(later(oldestLoad, seen), applied);
    }

    private static Position earlier(Position one, Position other) {
        return one.covers(other) ? other : one;
    }

    private static Position later(Position one, @Nullable Position other) {
        return other == null || one.covers(other) ? one : other;
    }

    /** Whether another round has to look at the branch's copies. Any thread may ask while a stream is open. */
    public boolean branchHasChanged() {
        Uplink link = uplink;
        return link != null && reversing(link::hasDrifted);
    }

    /** Whether a stream that was to end has left both sides equal, once the branch has taken it up to here. */
    public boolean isLevel(Position durable) {
        Position results = descent == null ? null : descent.results();
        return results != null && durable.covers(results) && !evictions.any();
    }

    /** Any thread may call this. */
    @Override
    public void close() {
        Optional.ofNullable(uplink).ifPresent(Uplink::close);
    }

    private final class RoundListener implements Descent.Listener {
        @Override
        public void unreadable(TableName table, Position applied) {
            unreadable.put(table, applied);
        }

        @Override
        public RuntimeException ascentFailed(ReplicationException failure, Position settled) {
            return new Setback(failure, pairs.values()).judge(shapes, settled);
        }

        @Override
        public void respelled(Pair pair, Note.Respell note) {
            requireNonNull(respellings).add(pair, note);
        }

        @Override
        public void ended(long changes) {
            uplink = null;
            reporter.info("Settled " + Words.count(changes, "change") + " of the target.");
        }
    }
}
