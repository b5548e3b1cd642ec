package millrace.bench.race;

import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import millrace.bench.contender.ContenderFailure;
import millrace.bench.contender.FinishLine;
import millrace.bench.contender.Millrace;
import millrace.bench.database.Database;
import millrace.bench.database.Engine;
import millrace.bench.database.Fingerprint;
import millrace.bench.database.Servers;
import millrace.bench.database.Target;
import millrace.bench.database.Targets;
import millrace.bench.database.Totals;
import millrace.bench.race.Dimension.Size;
import millrace.bench.report.Results;
import millrace.bench.workload.Workload;

/** One size of one job in a {@link ScaleRace}. Each command is timed from its start to its exit. */
record ScaleHeat(Millrace millrace, Servers servers, Targets targets, double scale, Size size, Results results) {
    private static final List<String> RUN = List.of("run", "--once");
    private static final Check NO_CHECK = () -> {};

    /** A replication's whole life, up to its first failure. */
    void runEveryCommand(Dimension dimension, Engine engine) throws IOException, SQLException, InterruptedException {
        Database source = servers.source();
        Workload workload = dimension.workload(scale, size);
        Course.prepareSource(source, workload);
        Target target = targets.create(engine);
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
                new Step("check", nothing, List.of("check"), NO_CHECK),
                new Step("status", nothing, List.of("status"), NO_CHECK),
                new Step("verify", nothing, List.of("verify"), NO_CHECK),
                new Step("a new column in each table", migrate, RUN, equal),
                new Step("refresh", nothing, List.of("refresh", "--all"), equal),
                new Step("drop", nothing, List.of("drop"), NO_CHECK))) {
            step.before().run();
            String row = dimension.title(scale) + ", " + engine.title() + ": " + step.name();
            if (!time(row, target, step.command(), step.check())) {
                return;
            }
        }
    }

    /** The load is of the rows that the backlog leaves, so that they are written only once. */
    void runManyRows(boolean backlog, boolean load) throws IOException, SQLException, InterruptedException {
        Database source = servers.source();
        Workload workload = Dimension.BACKLOG.workload(scale, size);
        Course.prepareSource(source, workload);
        Database follower = servers.newTarget();
        if (backlog) {
            millrace.runOnce(source, asTarget(follower), limit());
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

    private void timeCopy(String row, Database copy, Fingerprint expected)
            throws IOException, SQLException, InterruptedException {
        time(row, asTarget(copy), RUN, () -> Course.requireEqual(expected, copy));
    }

    private static Target asTarget(Database database) {
        return new Target(database.name(), database.address(), database, Optional.empty(), () -> {});
    }

    private boolean time(String row, Target target, List<String> command, Check check)
            throws IOException, SQLException, InterruptedException {
        servers.settle();
        try {
            long began = System.nanoTime();
            OptionalLong peak = millrace.complete(
                    servers.source(),
                    target,
                    limit(),
                    command.get(0),
                    command.subList(1, command.size()).toArray(String[]::new));
            long took = System.nanoTime() - began;
            check.run();
            results.add(row, size.title(), Course.finished(row, size.title(), took, peak));
            return true;
        } catch (ContenderFailure failure) {
            results.add(row, size.title(), Course.failed(row, size.title(), failure));
            return false;
        }
    }

    private Duration limit() {
        return Course.timeLimit(scale);
    }

    private record Step(String name, Runnable before, List<String> command, Check check) {}

    private interface Check {
        void run() throws SQLException;
    }
}
