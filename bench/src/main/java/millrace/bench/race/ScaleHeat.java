package millrace.bench.race;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import millrace.bench.contender.FinishLine;
import millrace.bench.contender.Millrace;
import millrace.bench.database.Database;
import millrace.bench.database.Endpoint;
import millrace.bench.database.Endpoints;
import millrace.bench.database.Engine;
import millrace.bench.database.Fingerprint;
import millrace.bench.database.Servers;
import millrace.bench.database.Totals;
import millrace.bench.race.Course.Check;
import millrace.bench.race.Dimension.Size;
import millrace.bench.report.Outcome;
import millrace.bench.report.Results;
import millrace.bench.workload.Workload;

/** One size of one job in a {@link ScaleRace}. Each command is timed from its start to its exit. */
record ScaleHeat(Millrace millrace, Servers servers, Endpoints endpoints, double scale, Size size, Results results) {
    private static final List<String> RUN = List.of("run", "--once");

    /** A replication's whole life, up to its first failure. */
    void runEveryCommand(Dimension dimension, Engine engine) throws IOException, InterruptedException {
        Database source = servers.source();
        Workload workload = dimension.workload(scale, size);
        Course.prepareSource(source, workload);
        Endpoint target = endpoints.newTarget(engine);
        Check equal = () -> {
            Totals totals = Totals.over(source, source.tables());
            Course.requireEqual(totals.of(source), totals.of(target.database()));
        };
        Runnable nothing = () -> {};
        Runnable migrate = () -> {
            source.execute("CALL migrate()");
            FinishLine.draw(source);
        };
        for (Step step : List.of(
                new Step("load", nothing, RUN, equal),
                new Step("catch-up", () -> Course.writeBacklog(source, workload), RUN, equal),
                new Step("check", nothing, List.of("check"), Check.NONE),
                new Step("status", nothing, List.of("status"), Check.NONE),
                new Step("verify", nothing, List.of("verify"), Check.NONE),
                new Step("a new column in each table", migrate, RUN, equal),
                new Step("refresh", nothing, List.of("refresh", "--all"), equal),
                new Step("cutover", nothing, List.of("cutover"), equal),
                new Step("drop", nothing, List.of("drop"), Check.NONE))) {
            step.before().run();
            String row = dimension.title(scale) + ", " + engine.title() + ": " + step.name();
            if (!time(row, target, step.command(), step.check())) {
                return;
            }
        }
    }

    /** The load is of the rows that the backlog leaves, so that they are written only once. */
    void runManyRows(boolean backlog, boolean load) throws IOException, InterruptedException {
        Database source = servers.source();
        Workload workload = Dimension.BACKLOG.workload(scale, size);
        Course.prepareSource(source, workload);
        Database follower = servers.newTarget();
        if (backlog) {
            millrace.runOnce(source, Endpoint.of(follower), limit());
        }
        Course.writeBacklog(source, workload);
        // The first reader of new rows marks them as committed, which this spares the load.
        Fingerprint expected = Fingerprint.of(source);
        if (backlog) {
            timeCopy(Dimension.BACKLOG.title(scale) + ": catch-up", follower, expected);
        }
        if (load) {
            timeCopy(Dimension.LOAD.title(scale) + ": load", servers.newTarget(), expected);
        }
    }

    private void timeCopy(String row, Database copy, Fingerprint expected) throws IOException, InterruptedException {
        time(row, Endpoint.of(copy), RUN, () -> Course.requireEqual(expected, copy));
    }

    private boolean time(String row, Endpoint target, List<String> command, Check check)
            throws IOException, InterruptedException {
        String[] arguments = command.subList(1, command.size()).toArray(String[]::new);
        Outcome outcome = Course.time(
                row,
                size.title(),
                servers,
                () -> millrace.complete(servers.source(), target, limit(), command.get(0), arguments),
                check);
        results.add(row, size.title(), outcome);
        return outcome instanceof Outcome.Measured;
    }

    private Duration limit() {
        return Course.timeLimit(scale);
    }

    private record Step(String name, Runnable before, List<String> command, Check check) {}
}
