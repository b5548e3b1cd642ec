package millrace.engine;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Table;
import millrace.api.source.Definition;
import millrace.api.source.Remainder;
import millrace.api.source.Source;
import millrace.api.target.Progress;
import millrace.api.target.Successor;
import millrace.api.target.Target;
import millrace.engine.connect.Endpoints;
import millrace.engine.report.Reporter;
import millrace.engine.setup.Agenda;
import millrace.engine.setup.Settings;
import millrace.engine.verify.Finding;
import millrace.engine.verify.Verifier;

/** Readies a target to take over from its source. */
public final class Cutover {
    /** How long the source has to be seen with no writes. */
    private static final Duration QUIET = Duration.ofSeconds(2);

    private final Endpoints endpoints;
    private final Settings settings;
    private final Reporter reporter;
    private final Runnable upstream;

    /**
     * What is left for the user.
     *
     * @param leftOut notes on what the target did not take
     * @param uncopied see {@link Remainder#uncopied()}
     * @param faults the tables that were not found equal. With any, the target is not ready.
     */
    public record Report(List<String> leftOut, List<String> uncopied, List<Finding> faults) {}

    /** {@code upstream} brings a stage that is its source up to date. */
    public Cutover(Endpoints endpoints, Settings settings, Reporter reporter, Runnable upstream) {
        this.upstream = upstream;
        this.endpoints = endpoints;
        this.settings = settings;
        this.reporter = reporter;
    }

    /** Does the slow work, while the source may still be written. */
    public Report prepare() {
        catchUp();
        return complete(true, false);
    }

    /** Does what is left, and fails if the source is written meanwhile. */
    public Report finish() {
        Progress drained = catchUp();
        LockSupport.parkNanos(QUIET.toNanos());
        // A running process is slow to prove that nothing has changed, so only the last look waits for that.
        requireQuietSince(drained, drained.running() ? this::progress : this::catchUp);
        Report report = complete(!drained.verified() || !hasLog(), true);
        try {
            requireQuietSince(drained, this::catchUp);
            if (!hasLog()) {
                requireNone(report.faults().stream()
                        .filter(finding -> finding.differs() && !finding.scripted())
                        .map(finding -> finding.table() + " differs from its last refresh")
                        .toList());
            }
        } catch (ReplicationException e) {
            stepBack();
            throw e;
        }
        if (!report.faults().isEmpty()) {
            stepBack();
        }
        return report;
    }

    /** Has the next cutover verify again, since a copy was found to differ. Writes nothing unless one is prepared. */
    public static void doubt(Endpoints endpoints, Reporter reporter) {
        try (Target target = endpoints.target().get()) {
            if (Verifier.requireRun(target).verified()) {
                recordVerified(target, false);
                reporter.warn("The target is no longer prepared, so `millrace cutover` will verify it again.");
            }
        } catch (ReplicationException e) {
            reporter.warn(
                    "Run `millrace cutover --prepare` again before any cutover, which will not know of these differences: "
                            + e.getMessage());
        }
    }

    private static void recordVerified(Target target, boolean equal) {
        try (Successor successor = target.successor()) {
            successor.recordVerified(equal);
        }
    }

    /** The replication goes on after all, so the target is to be as {@link #prepare} leaves it. */
    private void stepBack() {
        try {
            complete(false, false);
        } catch (ReplicationException e) {
            reporter.warn("Run `millrace cutover --prepare` again if the replication is to go on: " + e.getMessage());
        }
    }

    /** With none, only a comparison shows a write, and another refresh would hide it. */
    private boolean hasLog() {
        return !settings.conduct().refreshes();
    }

    private Progress catchUp() {
        if (settings.tables().isStaged()) {
            throw ReplicationException.stop(new Problem(
                    null,
                    "a stage holds changes, and no copy that could take over",
                    "cut over with a file that names the source itself, and the target alone or in a list"));
        }
        progress();
        upstream.run();
        new Replication(endpoints, settings, reporter).run(true);
        Progress progress = progress();
        if (!progress.quarantined().isEmpty()) {
            throw ReplicationException.stop(new Problem(
                    null,
                    "changes to " + progress.quarantined().keySet() + " are in the quarantine",
                    "`millrace errors` lists them, and can `--retry` or `--discard` them"));
        }
        return progress;
    }

    private Progress progress() {
        try (Target target = endpoints.target().get()) {
            return Verifier.requireCopies(target);
        }
    }

    private void requireQuietSince(Progress drained, Supplier<Progress> present) {
        List<String> signs = new ArrayList<>(endpoints.withBoth((source, target) ->
                source.writers(source.survey(settings.tables(), drained.id()).tables())));
        signs.replaceAll(writer -> writer + " has uncommitted writes");
        if (signs.isEmpty() && hasLog()) {
            Progress now = present.get();
            now.tables().forEach((table, state) -> {
                if (!now.countsOf(table)
                        .changes()
                        .equals(drained.countsOf(table).changes())) {
                    signs.add(table + " has new changes");
                }
            });
        }
        requireNone(signs);
    }

    private static void requireNone(List<String> signs) {
        if (!signs.isEmpty()) {
            throw ReplicationException.stop(
                    new Problem(
                            null,
                            "the source is still being written: " + String.join(", ", signs),
                            "stop the application's writes, and run `millrace cutover` again. The replication goes on meanwhile"));
        }
    }

    private Report complete(boolean verifies, boolean last) {
        Report report = endpoints.withBoth((source, target) -> whileHeld(source, target, last));
        if (!verifies) {
            return report;
        }
        List<Finding> faults = Verifier.verify(endpoints, settings, table -> true, reporter).stream()
                .filter(finding -> !finding.isEqual())
                .toList();
        try (Target target = endpoints.target().get()) {
            recordVerified(target, faults.isEmpty());
        }
        return new Report(report.leftOut(), report.uncopied(), faults);
    }

    /** A running process has to learn of new constraints before it applies more, which it does after a pause. */
    private Report whileHeld(Source source, Target target, boolean last) {
        boolean pauses = Verifier.requireRun(target).running();
        try {
            Progress progress = pauses ? Pausing.pause(target, reporter) : Verifier.requireRun(target);
            Agenda agenda = Agenda.draw(settings, source, target, progress);
            if (!agenda.problems().isEmpty()
                    || !agenda.fresh().isEmpty()
                    || !agenda.revisions().isEmpty()
                    || progress.isReloading()) {
                throw ReplicationException.stop(
                        new Problem(null, "the tables have just changed", "run `millrace cutover` again"));
            }
            Remainder remainder = source.remainder(agenda.tables());
            Map<Table, Definition> definitions = source.define(agenda.tables().stream()
                    .filter(table ->
                            requireNonNull(progress.tables().get(table.name())).created())
                    .toList());
            try (Successor successor = target.successor()) {
                return new Report(
                        successor.complete(agenda.destinations(), definitions, remainder, last),
                        remainder.uncopied(),
                        List.of());
            }
        } finally {
            if (pauses) {
                Pausing.resume(source, target);
            }
        }
    }
}
