package millrace.bench.race;

import java.io.IOException;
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

    static void requireEqual(Fingerprint source, Database target) {
        source.differenceFrom(Fingerprint.of(target)).ifPresent(difference -> {
            throw new ContenderFailure("unequal", difference);
        });
    }

    static Outcome finished(Workload workload, Contender contender, long nanoseconds, OptionalLong peakMemory) {
        double seconds = nanoseconds / 1e9;
        progress("%s: %s took %.2f s".formatted(workload.name(), contender.name(), seconds));
        return new Outcome.Measured(seconds, peakMemory);
    }

    static Outcome failed(Workload workload, Contender contender, ContenderFailure failure) {
        progress(workload.name() + ": " + contender.name() + " " + failure.getMessage());
        return new Outcome.Failed(failure.verdict());
    }

    /** Standard output is kept for the report. */
    static void progress(String message) {
        System.err.println(message);
    }
}
