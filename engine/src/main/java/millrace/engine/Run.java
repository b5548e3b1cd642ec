package millrace.engine;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import millrace.api.data.Position;
import millrace.api.data.TableName;
import millrace.api.source.Source;
import millrace.api.target.Destination;
import millrace.api.target.Progress;
import millrace.engine.compensate.Compensation;
import millrace.engine.compensate.CompensationReport;
import millrace.engine.connect.Endpoints;
import millrace.engine.report.Reporter;
import millrace.engine.setup.Settings;
import millrace.engine.threads.Threads;
import org.jspecify.annotations.Nullable;

/** What lasts through one run, across its reconnections. */
final class Run {
    final Endpoints endpoints;
    final Settings settings;
    final Reporter reporter;
    final CompensationReport compensations;

    final Goal goal;

    /** See {@link Replication#awaitUnderWay}. */
    final CountDownLatch underWay;

    private final Set<TableName> quarantining = ConcurrentHashMap.newKeySet();

    private final CountDownLatch stopping;
    private @Nullable String id;

    Run(
            Endpoints endpoints,
            Settings settings,
            Reporter reporter,
            Goal goal,
            CountDownLatch stopping,
            CountDownLatch underWay) {
        this.underWay = underWay;
        this.endpoints = endpoints;
        this.settings = settings;
        this.reporter = reporter;
        this.compensations = new CompensationReport(reporter, settings.warnOnCompensation());
        this.goal = goal;
        this.stopping = stopping;
    }

    /** The id of its replication, once it has reached the target. */
    @Nullable
    String id() {
        return id;
    }

    void isOf(String replicationId) {
        id = replicationId;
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
