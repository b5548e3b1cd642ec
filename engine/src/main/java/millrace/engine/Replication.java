package millrace.engine;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CountDownLatch;
import java.util.function.Predicate;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.connector.ReplicationException.Kind;
import millrace.api.target.Requests;
import millrace.engine.connect.Endpoints;
import millrace.engine.report.Gauge;
import millrace.engine.report.Reporter;
import millrace.engine.script.Cancelled;
import millrace.engine.setup.Conduct;
import millrace.engine.setup.Settings;
import millrace.engine.threads.Threads;
import org.jspecify.annotations.Nullable;

/**
 * Runs one replication. It has no state of its own, so it has one way to recover: close everything, connect again, and
 * go on from what the target has stored.
 */
public final class Replication {
    private static final Duration FIRST_PAUSE = Duration.ofMillis(100);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(10);

    /** How long a continuous run waits for servers that it has never reached, whose addresses may be wrong. */
    private static final Duration FIRST_CONTACT = Duration.ofSeconds(20);

    private static final Duration AFTER_CANCEL = Duration.ofSeconds(1);

    private final Endpoints endpoints;
    private final Settings settings;
    private final Reporter reporter;
    private final Gauge gauge;
    private final CountDownLatch stopping = new CountDownLatch(1);
    private final CountDownLatch underWay = new CountDownLatch(1);
    private volatile @Nullable Session session;

    public Replication(Endpoints endpoints, Settings settings, Reporter reporter) {
        this(endpoints, settings, reporter, Gauge.NONE);
    }

    public Replication(Endpoints endpoints, Settings settings, Reporter reporter, Gauge gauge) {
        this.endpoints = endpoints;
        this.settings = settings;
        this.reporter = reporter;
        this.gauge = gauge;
    }

    /**
     * Creates, loads and follows until stopped, or with {@code once} until all that is committed now is applied. A refresh with no schedule is always done once.
     *
     * @return false if it was stopped
     * @throws ReplicationException for what only a person can mend
     */
    public boolean run(boolean once) {
        Conduct.Timetable timetable = settings.conduct().timetable();
        if (!once && timetable != null) {
            return within(Goal.SETTLED, run -> runByTimetable(run, timetable));
        }
        return within(once || refreshes() ? Goal.CAUGHT_UP : Goal.NEVER, this::runCycle);
    }

    /** The same as a run to the log's end, but it passes over tables that are blocked. */
    public boolean settle() {
        return within(Goal.SETTLED, run -> {
            try {
                return runSessions(run);
            } catch (Cancelled e) {
                throw ReplicationException.stop(
                        new Problem(null, String.valueOf(e.getMessage()), "run again once the script lets it go on"));
            }
        });
    }

    /** Stores requests, and returns once they are carried out, by the running process or else by this one. False if it was stopped. */
    public boolean carryOut(Requests requests) {
        endpoints.withBoth((source, target) -> {
            target.ask(requests.startOver() ? requests : new Petition(settings, source, target).vet(requests));
            return true;
        });
        return settle();
    }

    private boolean within(Goal goal, Predicate<Run> work) {
        Run run = new Run(endpoints, settings, reporter, gauge, goal, stopping, underWay);
        try {
            settings.scripts().start(reporter);
            return alerting(run, work);
        } finally {
            underWay.countDown();
            run.compensations.finish();
            run.scripting.close();
        }
    }

    private static boolean alerting(Run run, Predicate<Run> work) {
        try {
            return work.test(run);
        } catch (RuntimeException e) {
            run.scripting.stopsFor(e);
            throw e;
        }
    }

    /** Between two cycles it holds no connection, so any command can work by itself meanwhile. */
    private boolean runByTimetable(Run run, Conduct.Timetable timetable) {
        Instant due = timetable.first(Instant.now());
        if (refreshes()) {
            List<Problem> problems = endpoints
                    .withBoth((source, target) -> Checkup.of(source, target, settings))
                    .problems();
            Problem.stopAtAny(problems);
        }
        run.repeat(refreshes());
        while (awaitTime(run, due)) {
            Instant began = Instant.now();
            runCycle(run);
            due = timetable.next(began, Instant.now());
        }
        return false;
    }

    /** Looks at the clock again and again, since it may be set, or the machine may sleep. Returns false if the run was stopped. */
    private boolean awaitTime(Run run, Instant due) {
        gauge.enter(Gauge.State.WAITING);
        if (refreshes() && !run.isStopping()) {
            reporter.info("The next refresh is at "
                    + due.atZone(ZoneId.systemDefault()).toOffsetDateTime() + ".");
        }
        while (!run.isStopping() && Instant.now().isBefore(due)) {
            underWay.countDown();
            run.rest(
                    Collections.min(List.of(Duration.between(Instant.now(), due).plusMillis(1), LONGEST_PAUSE)));
        }
        return !run.isStopping();
    }

    /** One that a script cancels has ended too, unless the run is continuous. */
    private boolean runCycle(Run run) {
        run.oweRefresh(refreshes());
        while (true) {
            try {
                return runSessions(run);
            } catch (Cancelled e) {
                reporter.info(String.valueOf(e.getMessage()));
                if (run.ends()) {
                    return true;
                }
                underWay.countDown();
                run.rest(AFTER_CANCEL);
            }
        }
    }

    private boolean refreshes() {
        return settings.conduct().refreshes();
    }

    private boolean runSessions(Run run) {
        gauge.enter(Gauge.State.CONNECTING);
        long began = System.nanoTime();
        Duration pause = FIRST_PAUSE;
        while (!run.isStopping()) {
            long attemptBegan = System.nanoTime();
            try {
                if (endpoints.withBoth((source, target) -> runSession(new Session(source, target, run)))) {
                    return true;
                }
            } catch (ReplicationException e) {
                if (run.isStopping()) {
                    break;
                }
                if (e.kind() != Kind.TRANSIENT
                        || (run.isUntried() && (!run.lasts() || hasPassed(FIRST_CONTACT, began)))) {
                    throw e;
                }
                pause = backOff(run, e, hasPassed(LONGEST_PAUSE.multipliedBy(3), attemptBegan) ? FIRST_PAUSE : pause);
            }
        }
        return false;
    }

    private boolean runSession(Session current) {
        session = current;
        return current.run();
    }

    /** Returns once a run has set its tables up, or has met something that it has to wait for or stop at. */
    public void awaitUnderWay() {
        Threads.await(() -> {
            underWay.await();
            return true;
        });
    }

    /** Ends the run at a commit, or at once if it is not following the log. Any thread may call this. */
    public void stop() {
        stopping.countDown();
        Session current = session;
        if (current != null) {
            current.stop();
        }
    }

    /** Ends the run at once. The target undoes what was not committed. */
    public void abort() {
        stopping.countDown();
        Session current = session;
        if (current != null) {
            current.abort();
        }
    }

    private Duration backOff(Run run, ReplicationException failure, Duration pause) {
        gauge.enter(Gauge.State.RETRYING);
        reporter.warn(
                String.format(Locale.ROOT, "Trying again in %.1f s: %s", pause.toMillis() / 1e3, failure.getMessage()));
        run.scripting.outlived(failure);
        underWay.countDown();
        run.rest(pause);
        return Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
    }

    private static boolean hasPassed(Duration time, long sinceNanos) {
        return System.nanoTime() - sinceNanos > time.toNanos();
    }
}
