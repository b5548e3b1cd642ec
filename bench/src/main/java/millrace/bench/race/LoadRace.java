package millrace.bench.race;

import java.io.IOException;
import java.util.List;
import millrace.bench.contender.Contender;
import millrace.bench.contender.Loader;
import millrace.bench.database.Database;
import millrace.bench.database.Fingerprint;
import millrace.bench.database.Servers;
import millrace.bench.report.Heading;
import millrace.bench.report.Outcome;
import millrace.bench.report.Results;
import millrace.bench.workload.ScriptedWorkload;
import millrace.bench.workload.Workload;

/** Times the way from an empty database to a full copy, indexes included. */
public record LoadRace(double scale) implements Race {
    @Override
    public Heading heading() {
        return new Heading("Initial load", "s", true);
    }

    @Override
    public boolean admits(Contender contender) {
        return contender instanceof Loader;
    }

    @Override
    public Results run(List<Contender> contenders) throws IOException, InterruptedException {
        Results results = new Results();
        for (String name : ScriptedWorkload.LOAD) {
            Workload workload = new ScriptedWorkload(name, scale);
            try (Servers servers = new Servers()) {
                Course.prepareSource(servers.source(), workload);
                Fingerprint expected = Fingerprint.of(servers.source());
                for (Contender contender : contenders) {
                    results.add(name, contender.name(), load((Loader) contender, workload, servers, expected));
                }
            }
        }
        return results;
    }

    private Outcome load(Loader loader, Workload workload, Servers servers, Fingerprint expected)
            throws IOException, InterruptedException {
        Database target = servers.newTarget();
        return Course.time(
                workload.name(),
                loader.name(),
                servers,
                () -> loader.load(
                        servers.source(), target, () -> Course.createTables(target, workload), Course.timeLimit(scale)),
                () -> Course.requireEqual(expected, target));
    }
}
