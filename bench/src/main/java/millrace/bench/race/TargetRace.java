package millrace.bench.race;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import millrace.bench.contender.Millrace;
import millrace.bench.database.Engine;
import millrace.bench.database.Servers;
import millrace.bench.database.Targets;
import millrace.bench.report.Heading;
import millrace.bench.report.Results;
import millrace.bench.report.VariantTable;
import millrace.bench.workload.ScriptedWorkload;

/** Millrace alone, loading and catching up from one PostgreSQL source into each kind of target. */
public record TargetRace(List<Engine> engines, List<String> workloads, double scale) implements SoloRace {
    public static final List<String> USUAL_WORKLOADS = List.of("oltp", "events");

    @Override
    public Heading heading() {
        return new Heading("Targets", "s", false);
    }

    @Override
    public Results run(Millrace millrace) throws IOException, SQLException, InterruptedException {
        Results results = new Results();
        for (String name : workloads) {
            try (Servers servers = new Servers();
                    Targets targets = new Targets(servers)) {
                new TargetHeat(millrace, new ScriptedWorkload(name, scale), servers, targets, Course.timeLimit(scale))
                        .run(engines, results);
            }
        }
        return results;
    }

    @Override
    public String render(Results results) {
        return new VariantTable(heading(), results).render();
    }

    @Override
    public boolean hasMillraceFailed(Results results) {
        return engines.stream().anyMatch(engine -> results.hasFailed(engine.title()));
    }
}
