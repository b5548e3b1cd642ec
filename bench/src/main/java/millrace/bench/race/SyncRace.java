package millrace.bench.race;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import millrace.bench.contender.BuiltIn;
import millrace.bench.contender.Contender;
import millrace.bench.contender.ContenderFailure;
import millrace.bench.contender.FinishLine;
import millrace.bench.contender.Millrace;
import millrace.bench.contender.Replication;
import millrace.bench.contender.Variant;
import millrace.bench.database.Database;
import millrace.bench.database.Fingerprint;
import millrace.bench.database.Servers;
import millrace.bench.report.Heading;
import millrace.bench.report.Outcome;
import millrace.bench.report.Results;
import millrace.bench.workload.ScriptedWorkload;
import millrace.bench.workload.Workload;

/**
 * Times {@code mode: sync} through a backlog with no conflicts, in each direction, beside the built-in's one-way replication. Each has
 * servers of its own, since only sync pays for whole old rows in the log.
 */
public final class SyncRace implements Race {
    public static final List<String> USUAL_WORKLOADS = List.of("tpcb", "oltp", "events");
    private static final String BACK = ", from the target";

    private final List<String> workloads;
    private final double scale;

    public SyncRace(List<String> workloads, double scale) {
        this.workloads = workloads;
        this.scale = scale;
    }

    @Override
    public Heading heading() {
        return new Heading("Sync beside one-way replication", "s", true);
    }

    @Override
    public boolean admits(Contender contender) {
        return contender instanceof Millrace || contender instanceof BuiltIn;
    }

    @Override
    public Results run(List<Contender> contenders) throws IOException, SQLException, InterruptedException {
        Results results = new Results();
        for (String name : workloads) {
            for (Contender contender : contenders) {
                Workload workload = new Keyed(new ScriptedWorkload(name, scale));
                if (contender instanceof Millrace millrace) {
                    Contender both = millrace.as(Variant.with(Millrace.NAME, "mode: sync\n"));
                    results.add(name, contender.name(), lap(workload, both, false));
                    results.add(name + BACK, contender.name(), lap(workload, both, true));
                } else {
                    Outcome outcome = lap(workload, contender, false);
                    results.add(name, contender.name(), outcome);
                    results.add(name + BACK, contender.name(), outcome);
                }
            }
        }
        return results;
    }

    private Outcome lap(Workload workload, Contender contender, boolean back)
            throws IOException, SQLException, InterruptedException {
        try (Servers servers = new Servers()) {
            Course.prepareSource(servers.source(), workload);
            Database target = servers.newTarget();
            Course.createTables(target, workload);
            if (contender instanceof Millrace) {
                List.of(servers.source(), target).forEach(SyncRace::logWholeRows);
            }
            Replication replication = contender.attach(servers.source(), target);
            target.execute("VACUUM ANALYZE");
            Database from = back ? target : servers.source();
            Database to = back ? servers.source() : target;
            FinishLine finish = Course.writeBacklog(from, workload);
            Fingerprint expected = Fingerprint.of(from);
            servers.settle();
            CatchUpRace.Lap lap =
                    CatchUpRace.catchUp(new Course.Lane(to, replication), finish, Course.timeLimit(scale));
            Course.requireEqual(expected, to);
            return Course.finished(workload, contender, lap.nanoseconds(), lap.peakMemory());
        } catch (ContenderFailure failure) {
            return Course.failed(workload, contender, failure);
        }
    }

    private static void logWholeRows(Database side) {
        side.tables().forEach(table -> side.execute("ALTER TABLE " + table + " REPLICA IDENTITY FULL"));
    }

    /** A workload whose tables all have keys. */
    private record Keyed(Workload plain) implements Workload {
        @Override
        public String name() {
            return plain.name();
        }

        @Override
        public void createTables(Database database) {
            plain.createTables(database);
            for (String table : database.tables()) {
                if (database.query("SELECT 1 FROM pg_index WHERE indisprimary AND indrelid = '" + table + "'::regclass")
                        .isEmpty()) {
                    database.execute("ALTER TABLE " + table + " ADD id bigserial PRIMARY KEY");
                }
            }
        }

        @Override
        public void fill(Database source) {
            plain.fill(source);
        }

        @Override
        public void writeBacklog(Database source) {
            plain.writeBacklog(source);
        }
    }
}
