package millrace.bench.race;

import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;
import millrace.bench.contender.ContenderFailure;
import millrace.bench.contender.Millrace;
import millrace.bench.database.Database;
import millrace.bench.database.Engine;
import millrace.bench.database.Servers;
import millrace.bench.database.Target;
import millrace.bench.database.Targets;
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
                Targets targets = new Targets(servers)) {
            Database source = servers.source();
            Course.prepareSource(source, new ScriptedWorkload(ScriptedWorkload.LOAD.get(1), scale));
            for (Engine engine : engines) {
                Target target = targets.create(engine);
                for (String step : List.of(LOAD, VERIFY)) {
                    servers.settle();
                    results.add(engine.keyword(), step, time(millrace, source, target, step));
                    target.tidy().run();
                }
            }
        }
        return results;
    }

    private Outcome time(Millrace millrace, Database source, Target target, String step)
            throws IOException, InterruptedException {
        try {
            long began = System.nanoTime();
            OptionalLong peak = step.equals(LOAD)
                    ? millrace.runOnce(source, target, Course.timeLimit(scale))
                    : millrace.complete(source, target, Course.timeLimit(scale), VERIFY);
            return Course.finished(target.name(), step, System.nanoTime() - began, peak);
        } catch (ContenderFailure failure) {
            return Course.failed(target.name(), step, failure);
        }
    }

    @Override
    public String render(Results results) {
        return new MarkdownTable(heading(), results, VERIFY).render();
    }

    @Override
    public boolean hasMillraceFailed(Results results) {
        return results.hasFailed(LOAD) || results.hasFailed(VERIFY);
    }
}
