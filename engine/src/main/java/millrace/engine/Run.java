package millrace.engine;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Position;
import millrace.api.data.TableName;
import millrace.api.source.Log;
import millrace.api.source.Source;
import millrace.api.target.Destination;
import millrace.api.target.Pace;
import millrace.api.target.Progress;
import millrace.engine.compensate.Compensation;
import millrace.engine.compensate.CompensationReport;
import millrace.engine.connect.Endpoints;
import millrace.engine.report.Gauge;
import millrace.engine.report.Reporter;
import millrace.engine.report.Words;
import millrace.engine.script.Mirroring;
import millrace.engine.script.Scripting;
import millrace.engine.setup.Settings;
import millrace.engine.share.Share;
import millrace.engine.threads.Threads;
import millrace.engine.write.ApplySettings;
import millrace.engine.write.Flow;
import org.jspecify.annotations.Nullable;

/** What lasts through one run, across its reconnections. */
final class Run {
    /** A target that has no room for this many tables is not helped by smaller units. */
    private static final int FEWEST_TABLES_IN_UNIT = 50;

    final Endpoints endpoints;
    final Settings settings;
    final Reporter reporter;
    final Gauge gauge;
    final CompensationReport compensations;

    final Goal goal;
    final Scripting scripting;
    final Mirroring mirroring;

    /** See {@link Replication#awaitUnderWay}. */
    final CountDownLatch underWay;

    private final Set<TableName> quarantining = ConcurrentHashMap.newKeySet();

    private final CountDownLatch stopping;
    private @Nullable String id;
    private boolean owesRefresh;
    private boolean repeats;
    private boolean checked;
    private volatile int tablesInUnit = Flow.UNBOUNDED;

    Run(
            Endpoints endpoints,
            Settings settings,
            Reporter reporter,
            Gauge gauge,
            Goal goal,
            CountDownLatch stopping,
            CountDownLatch underWay) {
        this.underWay = underWay;
        this.endpoints = endpoints;
        this.settings = settings;
        this.reporter = reporter;
        this.gauge = gauge;
        this.compensations = new CompensationReport(reporter, settings.warnOnCompensation());
        this.goal = goal;
        this.stopping = stopping;
        this.scripting =
                new Scripting(settings.scripts(), settings::scriptsOf, reporter, () -> stopping.getCount() == 0);
        this.mirroring = new Mirroring(scripting, goal == Goal.NEVER);
    }

    /** Has the next session that owns the replication give every table its rows anew, or says that one has set about that. */
    void oweRefresh(boolean owes) {
        owesRefresh = owes;
    }

    boolean owesRefresh() {
        return owesRefresh;
    }

    /** How units are cut and applied, within the replication's share of the process. */
    ApplySettings apply() {
        ApplySettings asked = settings.scripts().executes() ? settings.apply().serial() : settings.apply();
        Share share = settings.conduct().share();
        return asked.within(share.memory(asked.unitBytes()), share.workers(asked.imageBuilders()));
    }

    /** For the Writer of the replication's own stream. */
    Flow flow(Log log, Pace pace) {
        tablesInUnit = Math.min(tablesInUnit, pace.tablesInUnit());
        // The Reader is to wait for a slow script, and not for the end of a large unit.
        return new Flow(
                settings.queue(),
                settings.scripts().executes() ? settings.queue() : Flow.UNBOUNDED,
                tablesInUnit,
                settings.conduct().share(),
                (changes, end, apply) -> {
                    if (changes) {
                        mirroring.beforeUnit();
                    }
                    if (changes && end != null) {
                        gauge.time(end.epochMicros(), apply);
                    } else {
                        apply.run();
                    }
                    if (end != null) {
                        mirroring.afterCommit(() -> log.fileOf(end.position()));
                    }
                });
    }

    int tablesInUnit() {
        return tablesInUnit;
    }

    /** After a unit over some of these tables was too much for the target. Returns false if units are as small as they get. */
    boolean narrowUnits(int tables) {
        int half = Math.min(tablesInUnit, tables) / 2;
        if (half < FEWEST_TABLES_IN_UNIT) {
            return false;
        }
        tablesInUnit = half;
        reporter.warn("Until Millrace is started again, a unit of work closes at " + Words.count(half, "table")
                + ". That asks less of the target, and is slower.");
        return true;
    }

    /** The id of its replication, once it has reached the target. */
    @Nullable
    String id() {
        return id;
    }

    void isOf(String replicationId) {
        id = replicationId;
    }

    /** Says that it goes by a timetable, and whether it has reached both databases ahead of its first time. */
    void repeat(boolean reached) {
        repeats = true;
        checked = reached;
    }

    /** Whether it has never reached its databases, whose addresses may therefore be wrong. */
    boolean isUntried() {
        return id == null && !checked;
    }

    /** Whether it goes on until it is stopped, though each of its cycles may end. */
    boolean lasts() {
        return repeats || !ends();
    }

    /** Whether it ends by itself. */
    boolean ends() {
        return goal != Goal.NEVER;
    }

    /** For a Writer of these tables. No change is set aside while the source's catalog has {@code changed}. */
    Compensation compensation(
            List<Destination> destinations, Progress progress, Source source, Position start, BooleanSupplier changed) {
        Compensation compensation = Compensation.resume(
                destinations.stream().map(Destination::table).toList(),
                table -> settings.loadOf(table) == Settings.LoadMode.NONE,
                progress,
                source,
                start,
                compensations);
        compensation.fetched().guardQuarantine(changed, (table, cause) -> {
            scripting.outlived(new ReplicationException(ReplicationException.Kind.REJECTED, cause, null));
            if (quarantining.add(table.name())) {
                reporter.warn("A change to " + table + " is set aside, as any more will be: " + cause
                        + "\n  `millrace errors` lists them.");
            }
        });
        return compensation;
    }

    boolean isStopping() {
        return stopping.getCount() == 0;
    }

    /** Waits, unless it is stopped. */
    void rest(Duration time) {
        Threads.await(() -> stopping.await(time.toMillis(), TimeUnit.MILLISECONDS));
    }
}
