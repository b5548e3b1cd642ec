package millrace.engine;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.connector.ReplicationException.Kind;
import millrace.api.data.Bookmark;
import millrace.api.data.Position;
import millrace.api.data.Table;
import millrace.api.source.ChangeStream;
import millrace.api.source.Log;
import millrace.api.source.Source;
import millrace.api.target.Ownership;
import millrace.api.target.Progress;
import millrace.api.target.Target;
import millrace.engine.report.Reporter;
import millrace.engine.report.Words;
import millrace.engine.setup.Agenda;
import millrace.engine.setup.Preparation;
import millrace.engine.setup.Settings;
import millrace.engine.threads.Threads;
import millrace.engine.write.Writer;
import org.jspecify.annotations.Nullable;

/** One stretch of a run, on one pair of connections: claim, prepare, follow. */
final class Session {
    private static final Duration CLAIM_EVERY = Duration.ofMillis(250);

    /** A killed owner's connection may take this many tries to go, which is not worth a message. */
    private static final int SILENT_CLAIMS = 8;

    private final Source source;
    private final Target target;
    private final Settings settings;
    private final Reporter reporter;
    private final CountDownLatch stopping;
    private @Nullable String id;
    private volatile @Nullable Following following;

    /** The id is that of the replication which this run has owned before, if any. */
    Session(
            Source source,
            Target target,
            Settings settings,
            Reporter reporter,
            CountDownLatch stopping,
            @Nullable String id) {
        this.source = source;
        this.target = target;
        this.settings = settings;
        this.reporter = reporter;
        this.stopping = stopping;
        this.id = id;
    }

    @Nullable
    String id() {
        return id;
    }

    /** Returns true if a run that was asked to end has reached its end. */
    boolean run(boolean once) {
        Checkup.sameDatabase(source, target).ifPresent(problem -> {
            throw ReplicationException.stop(problem);
        });
        Ownership ownership = claim(once);
        if (ownership == null) {
            return stopping.getCount() > 0;
        }
        id = ownership.progress().id();
        try {
            return follow(ownership, new Preparation(settings, source, target, ownership, reporter).run(), once);
        } catch (ReplicationException e) {
            if (e.kind() != Kind.TRANSIENT) {
                recordError(ownership, e);
            }
            throw e;
        }
    }

    /** Returns null if the run was stopped, or if the owner has done all that a run with {@code once} came for. */
    private @Nullable Ownership claim(boolean once) {
        Position end = null;
        for (int tries = 1; stopping.getCount() > 0; tries++) {
            Progress progress = id == null && tries == 1 ? null : target.progress();
            if (id != null && (progress == null || !progress.id().equals(id))) {
                throw ReplicationException.stop(
                        new Problem(null, "the replication was dropped while it ran", "run again to set it up anew"));
            }
            Ownership ownership = target.claim();
            if (ownership != null) {
                return ownership;
            }
            if (progress != null) {
                id = progress.id();
                Log log = source.log(id);
                end = end == null && once ? log.end() : end;
                if (end != null && ownerHasReached(progress, log, end)) {
                    reporter.info("The process that runs this replication has applied all that was committed.");
                    return null;
                }
            }
            if (tries == SILENT_CLAIMS) {
                reporter.info("Another process runs this replication. Standing by.");
            }
            Threads.await(() -> stopping.await(CLAIM_EVERY.toMillis(), TimeUnit.MILLISECONDS));
        }
        return null;
    }

    /** The owner may not have noticed a new or a changed table yet, so this looks for itself. */
    private boolean ownerHasReached(Progress progress, Log log, Position end) {
        Bookmark bookmark = progress.bookmark();
        if (bookmark == null
                || !log.position(bookmark.position()).covers(end)
                || !Status.isConsistentAt(log.position(bookmark.position()), progress, log)) {
            return false;
        }
        Agenda agenda = Agenda.draw(settings, source, target, progress);
        List<Problem> problems = new ArrayList<>(agenda.problems());
        problems.addAll(agenda.blockedProblems());
        // A table that the owner has begun to load since would seem to hold someone else's rows.
        Progress later = target.progress();
        if (later == null || !later.tables().keySet().equals(progress.tables().keySet())) {
            return false;
        }
        if (!problems.isEmpty()) {
            throw ReplicationException.stop(problems);
        }
        return agenda.fresh().isEmpty();
    }

    private boolean follow(Ownership ownership, Preparation.Ready ready, boolean once) {
        List<Problem> blocked = ready.blockedProblems();
        if (!once) {
            blocked.forEach(problem -> reporter.warn("Not replicated: " + problem));
        }
        Log log = source.log(ownership.progress().id());
        Map<Table, Position> since = new HashMap<>();
        ready.tables().forEach((table, progress) -> since.put(table, log.position(requireNonNull(progress.since()))));
        Position end = once ? log.end() : null;
        Writer writer = new Writer(
                ownership.applier(ready.destinations(), source::fetch),
                ready.destinations(),
                ready.position(),
                reporter);
        CatalogWatch watch = new CatalogWatch(
                source,
                settings.tables(),
                ownership.progress().id(),
                ready,
                shapes -> writer.runBetweenUnits(() -> ownership.save(shapes)));

        Following.Result result = new Following.Result(0, false);
        if (end == null || !ready.position().covers(end)) {
            try (ChangeStream stream = log.follow(ready.position(), since)) {
                reporter.info("Following " + Words.count(since.size(), "table") + " from " + ready.position() + ".");
                Following current = new Following(stream, writer, watch, end);
                following = current;
                if (stopping.getCount() == 0) {
                    current.stop();
                }
                result = current.run();
            }
        }
        reporter.info("Applied " + Words.count(result.changes(), "change") + ", up to " + writer.durable() + ".");
        if (end == null || !writer.durable().covers(end) || result.needsSetUp() || watch.needsSetUp()) {
            return false;
        }
        if (!blocked.isEmpty()) {
            throw ReplicationException.stop(blocked);
        }
        return true;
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
