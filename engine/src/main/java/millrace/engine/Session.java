package millrace.engine;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Table;
import millrace.api.source.Snapshot;
import millrace.api.source.Source;
import millrace.api.target.Destination;
import millrace.api.target.Ownership;
import millrace.api.target.Pause;
import millrace.api.target.Progress;
import millrace.api.target.Target;
import millrace.engine.connect.Reverse;
import millrace.engine.report.Gauge;
import millrace.engine.script.GlobalScript;
import millrace.engine.setup.Preparation;
import millrace.engine.sync.Sync;
import millrace.engine.sync.SyncCheck;
import org.jspecify.annotations.Nullable;

/**
 * One stretch of a run, on one pair of connections. It claims the replication, and then goes in rounds: prepare, and follow or
 * hold until something needs preparing again.
 */
final class Session {
    private final Source source;
    private final Target target;
    private final Run run;
    private final Suspicions suspicions = new Suspicions();

    /** Whether the last round took the tables in arrears to the end of the log. */
    private boolean levelled;

    private volatile @Nullable Following following;
    private volatile @Nullable Sync sync;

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
        Reverse reverse = run.endpoints.reverse();
        sync = reverse == null ? null : new Sync(reverse, source, target, ownership, run.settings, run.reporter);
        try (Sync both = sync;
                Sidelines sidelines = new Sidelines(
                        run,
                        ownership,
                        !run.ends()
                                && target.pace().writers() > 1
                                && !source.isReplayed()
                                && !run.settings.scripts().watchesLoads())) {
            Progress progress = ownership.progress();
            if (!agreesOnGlobalScript(ownership, progress)) {
                return false;
            }
            Checkup.awaited(source.log(progress.id()), progress).ifPresent(problem -> {
                throw run.lasts() ? ReplicationException.retry(problem.toString()) : ReplicationException.stop(problem);
            });
            if (both == null) {
                SyncCheck.confirmOneWay(target, ownership.term().id());
            } else {
                both.begin();
            }
            if (run.owesRefresh() && !WithoutLog.markForRefresh(run, source, ownership)) {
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
            ReplicationException told = reverse == null ? e : Sync.withCaution(e);
            if (e.kind() != ReplicationException.Kind.TRANSIENT) {
                recordError(ownership, told);
            }
            throw told;
        }
    }

    /** Returns false if the run has only now learned of its global script, and has to connect again. */
    private boolean agreesOnGlobalScript(Ownership ownership, Progress progress) {
        GlobalScript global = run.settings.conduct().global();
        if (global.recall(progress, run.reporter)) {
            run.scripting.replace(run.settings.scripts());
            return false;
        }
        global.store(ownership, progress, run.reporter);
        return true;
    }

    private boolean round(Ownership ownership, Sidelines sidelines) {
        following = null;
        run.gauge.enter(Gauge.State.SETTING_UP);
        sidelines.collect(source);
        Preparation preparation =
                new Preparation(run.settings, source, target, ownership, run.reporter, sidelines, run.scripting);
        Optional.ofNullable(sync).ifPresent(both -> {
            preparation.beforeChanges(both::clear);
            preparation.beforeRows(both::capture);
        });
        Preparation.Ready ready = suspicions.settleBy(preparation);
        Optional.ofNullable(sync).ifPresent(Sync::endChangeovers);
        if (!source.hasLog()) {
            WithoutLog.end(run, ready);
            return true;
        }
        sidelines.start(ready);
        Round round = new Round(ownership, sidelines, preparation, ready, sync);
        if (ready.progress().pause() != Pause.NONE) {
            return hold(round);
        }
        if (round.paysArrears()) {
            payArrears(round);
            return false;
        }
        levelled = false;
        if (!follow(round, null) || ownership.isAsked()) {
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
    private void payArrears(Round round) {
        Preparation.Ready ready = round.ready();
        Set<Table> interims = ready.agenda().interims().keySet();
        if (!interims.isEmpty()) {
            levelled = false;
            if (follow(round, null)) {
                interims.forEach(table -> suspicions.outgrown(table.base().name()));
            }
        } else if (!levelled) {
            levelled = follow(round, null);
        } else {
            levelled = false;
            List<Table> tables =
                    ready.inArrears().stream().map(Destination::table).toList();
            try (Snapshot snapshot = source.snapshot(tables, 1)) {
                if (follow(round, new Fence(snapshot))) {
                    following = null;
                    round.preparation().reload(ready, snapshot);
                }
            }
        }
    }

    /** The next round looks at the tables again, since a pause is the time to change or to load them. */
    private boolean hold(Round round) {
        if (run.goal == Goal.CAUGHT_UP
                || (run.goal == Goal.SETTLED && !round.ready().inArrears().isEmpty())) {
            throw Pausing.cannotFinish();
        }
        if (run.goal == Goal.SETTLED) {
            return true;
        }
        run.underWay.countDown();
        run.gauge.enter(Gauge.State.PAUSED);
        run.reporter.info("Paused. The source keeps the changes until `millrace resume`.");
        while (!run.isStopping() && round.ownership().confirmPause() && !round.isCalledAway()) {
            run.rest(Pausing.LOOK_EVERY.plus(target.pace().cycle()));
        }
        return false;
    }

    private boolean follow(Round round, @Nullable Fence fence) {
        return new Pursuit(source, target, run, round, fence).run(suspicions, current -> following = current);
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
        Optional.ofNullable(sync).ifPresent(Sync::close);
        source.close();
        target.close();
    }
}
