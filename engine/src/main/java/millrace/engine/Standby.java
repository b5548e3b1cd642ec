package millrace.engine;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Bookmark;
import millrace.api.data.Position;
import millrace.api.source.Log;
import millrace.api.source.Source;
import millrace.api.target.Ownership;
import millrace.api.target.Pause;
import millrace.api.target.Progress;
import millrace.api.target.Target;
import millrace.engine.connect.Reverse;
import millrace.engine.report.Gauge;
import millrace.engine.setup.Agenda;
import millrace.engine.sync.WayBack;
import org.jspecify.annotations.Nullable;

/** Waits for a replication's ownership, while another process has it. */
final class Standby {
    private static final Duration CLAIM_EVERY = Duration.ofMillis(250);

    /** A killed owner's connection may take this many tries to go, which is not worth a message. */
    private static final int SILENT_CLAIMS = 8;

    private final Source source;
    private final Target target;
    private final Run run;

    Standby(Source source, Target target, Run run) {
        this.source = source;
        this.target = target;
        this.run = run;
    }

    /** Returns null if the run was stopped, or if the owner has done all that a run to the log's end came for. */
    @Nullable
    Ownership claim() {
        Position end = null;
        for (int tries = 1; !run.isStopping(); tries++) {
            Progress progress = run.id() == null && tries == 1 ? null : target.progress();
            if (run.id() != null && (progress == null || !progress.id().equals(run.id()))) {
                throw ReplicationException.stop(
                        new Problem(null, "the replication was dropped while it ran", "run again to set it up anew"));
            }
            Ownership ownership = target.claim();
            if (ownership != null) {
                run.isOf(ownership.progress().id());
                return ownership;
            }
            if (progress != null) {
                run.isOf(progress.id());
                Log log = source.log(progress.id());
                if (end == null && run.ends() && !awaitsWayBack(progress)) {
                    continue;
                }
                end = end == null && run.ends() && !run.owesRefresh() ? log.end() : end;
                if (end != null && ownerHasReached(progress, log, end)) {
                    run.reporter.info("The process that runs this replication has applied all that was committed.");
                    return null;
                }
            }
            if (tries == SILENT_CLAIMS) {
                run.gauge.enter(Gauge.State.STANDING_BY);
                run.underWay.countDown();
                run.reporter.info(
                        run.ends()
                                ? "Waiting for the process that runs this replication."
                                : "Another process runs this replication. Standing by.");
            }
            run.rest(CLAIM_EVERY.plus(target.pace().cycle()));
        }
        return null;
    }

    /** What the target has committed has to be in the source's log before its end is taken. Returns false if the owner went first. */
    private boolean awaitsWayBack(Progress first) {
        Reverse reverse = run.endpoints.reverse();
        BooleanSupplier isOwned = () -> {
            Progress now = target.progress();
            return !run.isStopping() && now != null && now.running();
        };
        BooleanSupplier flows = () -> isOwned.getAsBoolean()
                && requireNonNullElse(target.progress(), first).pause() == Pause.NONE;
        return reverse == null || new WayBack(reverse, first.id()).awaitSettled(flows) || isOwned.getAsBoolean();
    }

    /** The owner may not have noticed a new or a changed table yet, so this looks for itself. */
    private boolean ownerHasReached(Progress progress, Log log, Position end) {
        if (progress.pause() != Pause.NONE && run.goal == Goal.SETTLED) {
            return !progress.isReloading() && !progress.isLoading();
        }
        if (progress.pause() != Pause.NONE) {
            throw Pausing.cannotFinish();
        }
        Bookmark bookmark = progress.bookmark();
        if (bookmark == null
                || progress.isReloading()
                || !log.position(bookmark.position()).covers(end)
                || !Status.isConsistentAt(log.position(bookmark.position()), progress, log)) {
            return false;
        }
        if (run.goal == Goal.SETTLED) {
            return true;
        }
        Agenda agenda = Agenda.draw(run.settings, source, target, progress);
        List<Problem> problems = new ArrayList<>(agenda.problems());
        problems.addAll(agenda.blockedProblems());
        // A table that the owner has begun to load since would seem to hold someone else's rows.
        Progress later = target.progress();
        if (later == null || !later.tables().equals(progress.tables())) {
            return false;
        }
        Problem.stopAtAny(problems);
        return agenda.fresh().isEmpty() && agenda.revisions().isEmpty();
    }
}
