package millrace.bench.race;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import millrace.bench.contender.Millrace;
import millrace.bench.database.Database;
import millrace.bench.database.Endpoint;
import millrace.bench.database.Endpoints;
import millrace.bench.database.Engine;
import millrace.bench.database.Servers;
import millrace.bench.report.Heading;
import millrace.bench.report.MarkdownTable;
import millrace.bench.report.Outcome;
import millrace.bench.report.Results;
import millrace.bench.workload.ScriptedWorkload;

/** Times {@code verify} on equal tables at each kind of target, beside the load that made them. */
public record VerifyRace(List<Engine> engines, double scale) implements SoloRace {
    private static final String LOAD = "load";
    private static final String VERIFY = "verify";

    @Override
    public Heading heading() {
        return new Heading("Verify, beside the load", "s", false);
    }

    @Override
    public Results run(Millrace millrace) throws IOException, InterruptedException {
        Results results = new Results();
        try (Servers servers = new Servers();
                Endpoints endpoints = new Endpoints(servers)) {
            Database source = servers.source();
            Course.prepareSource(source, new ScriptedWorkload(ScriptedWorkload.LOAD.get(1), scale));
            for (Engine engine : engines) {
                Endpoint target = endpoints.newTarget(engine);
                for (String step : List.of(LOAD, VERIFY)) {
                    results.add(engine.keyword(), step, time(millrace, servers, target, step));
                    target.tidy().run();
                }
            }
        }
        return results;
    }

    private Outcome time(Millrace millrace, Servers servers, Endpoint target, String step)
            throws IOException, InterruptedException {
        Duration limit = Course.timeLimit(scale);
        Course.Run run = step.equals(LOAD)
                ? () -> millrace.runOnce(servers.source(), target, limit)
                : () -> millrace.complete(servers.source(), target, limit, VERIFY);
        return Course.time(target.name(), step, servers, run, Course.Check.NONE);
    }

    @Override
    public String render(Results results) {
        return new MarkdownTable(heading(), results, VERIFY).render();
    }
}
