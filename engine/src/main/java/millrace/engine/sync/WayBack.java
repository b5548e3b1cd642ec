package millrace.engine.sync;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Bookmark;
import millrace.api.data.Position;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.sync.Peer;
import millrace.api.sync.Settlement;
import millrace.api.target.Progress;
import millrace.api.target.TableProgress;
import millrace.api.target.Target;
import millrace.engine.connect.Endpoints;
import millrace.engine.connect.Reverse;

/**
 * The other direction of a two-way replication, for the commands that do not run it.
 *
 * @param id that of the replication from the hub to the branch
 */
public record WayBack(Reverse reverse, String id) {
    private static final Duration LOOK_EVERY = Duration.ofMillis(100);

    /** As those of a replication of its own. */
    public Endpoints endpoints() {
        return new Endpoints(reverse.source(), reverse.source(), () -> Uplink.open(reverse, id));
    }

    /** The newest, up to so many. */
    public List<Settlement> conflicts(int most) {
        try (Target hub = Uplink.open(reverse, id)) {
            return hub.sync().conflicts(id, most);
        }
    }

    public Map<TableName, Long> countConflicts() {
        try (Target hub = Uplink.open(reverse, id)) {
            return hub.sync().countConflicts(id);
        }
    }

    /** Waits while {@code patient} holds, until the hub has settled all that the branch has committed by now. Returns whether it has. */
    public boolean awaitSettled(BooleanSupplier patient) {
        return endpoints().withBoth((branch, hub) -> {
            Position end = ((Peer) branch).flushedEnd();
            while (true) {
                Progress progress = hub.progress();
                Bookmark bookmark = progress == null ? null : progress.bookmark();
                if (progress != null
                        && bookmark != null
                        && branch.log(progress.id())
                                .position(bookmark.position())
                                .covers(end)) {
                    return true;
                }
                if (!patient.getAsBoolean()) {
                    return false;
                }
                LockSupport.parkNanos(LOOK_EVERY.toNanos());
            }
        });
    }

    /**
     * How many changes of rows, and truncations, wait at the branch. If a process is settling them, those that it leaves. Empty if some wait
     * that only a run can read.
     */
    public Optional<Long> countWaiting(Target target) {
        try (Target hub = Uplink.open(reverse, id);
                MarkedSource branch = new MarkedSource(reverse.source().get())) {
            Progress progress = hub.progress();
            Progress down = target.progress();
            if (progress == null || progress.bookmark() == null || down == null) {
                if (down != null && takesWrites(down)) {
                    throw ReplicationException.stop(new Problem(
                            null, "the source has no position in the target's log", "correct the source's address"));
                }
                return Optional.of(0L);
            }
            if (!Unsettled.flows(down)) {
                Uplink.runReversed(() -> Problem.stopAtAny(new Unsettled(branch, id, progress, null).problemsOfLog()));
            }
            List<Shapes.Reading> readings =
                    Shapes.look(branch, progress, down.tables().values()).readings();
            List<Table> tables = readings.stream().map(Shapes.Reading::logged).toList();
            try (Unsettled log = Unsettled.open(this, branch, hub, target, tables)) {
                return log.count(readings)
                        .map(counts -> counts.values().stream().reduce(0L, Long::sum));
            }
        }
    }

    /**
     * Whether loading every table again would give up the branch's changes, at a gap of which no stop has told the user.
     *
     * @param down the state of the replication from the hub to the branch
     */
    public boolean hasUntoldGap(Progress down) {
        boolean askedBefore = down.bookmark() == null || down.requests().startOver();
        if (askedBefore || Unsettled.flows(down) || String.valueOf(down.error()).contains(Problem.RELOAD_ALL)) {
            return false;
        }
        try (Target hub = Uplink.open(reverse, id);
                MarkedSource branch = new MarkedSource(reverse.source().get())) {
            Progress progress = hub.progress();
            return (progress == null || progress.bookmark() == null)
                    ? takesWrites(down)
                    : Uplink.reversing(new Unsettled(branch, id, progress, null)::beginsWithGap);
        }
    }

    /** If so, only a hub that was rebuilt, or another database, has no position in the branch's log. */
    private static boolean takesWrites(Progress down) {
        return down.tables().values().stream().anyMatch(table -> table.phase() == TableProgress.Phase.FOLLOWING);
    }

    /** Removes its state at the hub, what the branch keeps of its log, and both marks. The conflicts stay. */
    public void drop(Target branchAsTarget) {
        endpoints().withBoth((branch, hub) -> {
            hub.drop(logId -> branch.log(logId).release());
            hub.sync().leave(id);
            return true;
        });
        branchAsTarget.sync().leave(id);
    }
}
