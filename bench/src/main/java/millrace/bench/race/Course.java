package millrace.bench.race;

import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.OptionalLong;
import millrace.bench.contender.Contender;
import millrace.bench.contender.ContenderFailure;
import millrace.bench.contender.FinishLine;
import millrace.bench.contender.Replication;
import millrace.bench.database.Database;
import millrace.bench.database.Fingerprint;
import millrace.bench.database.Servers;
import millrace.bench.report.Outcome;
import millrace.bench.workload.Workload;

/** The steps that races share: preparing a source, giving a contender its lane, and judging its copy. */
final class Course {
    private Course() {}

    record Lane(Database target, Replication replication) {}

    interface Run {
        /** Returns its peak memory in bytes. */
        OptionalLong toEnd() throws IOException, InterruptedException;
    }

    interface Check {
        /** For a command whose exit status says it all. */
        Check NONE = () -> {};

        /** Throws {@link ContenderFailure} if the copy is wrong. */
        void require() throws SQLException;
    }

    /** Far longer than the slowest peer needs. */
    static Duration timeLimit(double scale) {
        return Duration.ofSeconds(Math.round(60 + 600 * scale));
    }

    static void prepareSource(Database source, Workload workload) {
        progress(workload.name() + ": filling the source");
        createTables(source, workload);
        workload.fill(source);
        FinishLine.draw(source);
        source.execute("VACUUM ANALYZE");
    }

    /** Whether the workload's own tables hold no rows. */
    static boolean isEmpty(Database source) {
        return source.tables().stream()
                .filter(table -> !table.equals(FinishLine.TABLE))
                .allMatch(table ->
                        source.query("SELECT 1 FROM " + table + " LIMIT 1").isEmpty());
    }

    static FinishLine writeBacklog(Database source, Workload workload) {
        progress(workload.name() + ": writing the backlog");
        workload.writeBacklog(source);
        return FinishLine.draw(source);
    }

    static void createTables(Database database, Workload workload) {
        workload.createTables(database);
        FinishLine.createTable(database);
    }

    static Lane attach(Contender contender, Servers servers, Workload workload)
            throws IOException, InterruptedException {
        Database target = servers.newTarget();
        createTables(target, workload);
        Replication replication = contender.attach(servers.source(), target);
        target.execute("VACUUM ANALYZE");
        return new Lane(target, replication);
    }

    /** Times a run on settled servers, from its start to its end. The figure counts only if the check then passes. */
    static Outcome time(String stage, String runner, Servers servers, Run run, Check check)
            throws IOException, InterruptedException {
        servers.settle();
        try {
            long began = System.nanoTime();
            OptionalLong peakMemory = run.toEnd();
            long took = System.nanoTime() - began;
            judge(check);
            return finished(stage, runner, took, peakMemory);
        } catch (ContenderFailure failure) {
            return failed(stage, runner, failure);
        }
    }

    private static void judge(Check check) {
        try {
            check.require();
        } catch (SQLException | NumberFormatException e) {
            throw new ContenderFailure("unreadable", e.toString());
        }
    }

    static void requireEqual(Fingerprint source, Database target) {
        requireEqual(source, Fingerprint.of(target));
    }

    static void requireEqual(Fingerprint source, Fingerprint copy) {
        source.differenceFrom(copy).ifPresent(difference -> {
            throw new ContenderFailure("unequal", difference);
        });
    }

    static Outcome finished(Workload workload, Contender contender, long nanoseconds, OptionalLong peakMemory) {
        return finished(workload.name(), contender.name(), nanoseconds, peakMemory);
    }

    static Outcome finished(String stage, String runner, long nanoseconds, OptionalLong peakMemory) {
        double seconds = nanoseconds / 1e9;
        progress("%s: %s took %.2f s".formatted(stage, runner, seconds));
        return new Outcome.Measured(seconds, peakMemory);
    }

    static Outcome failed(Workload workload, Contender contender, ContenderFailure failure) {
        return failed(workload.name(), contender.name(), failure);
    }

    static Outcome failed(String stage, String runner, ContenderFailure failure) {
        progress(stage + ": " + runner + " " + failure.getMessage());
        return new Outcome.Failed(failure.verdict());
    }

    /** Standard output is kept for the report. */
    static void progress(String message) {
        System.err.println(message);
    }
}
