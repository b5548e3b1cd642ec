package millrace.bench.race;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import millrace.bench.contender.Millrace;
import millrace.bench.database.Database;
import millrace.bench.database.Fingerprint;
import millrace.bench.database.Servers;
import millrace.bench.report.Heading;
import millrace.bench.report.Outcome;
import millrace.bench.report.Results;

/** Times thirty replications in one process, each with a table of its own, through their loads and then through a backlog. */
public record CrowdRace(double scale) implements SoloRace {
    private static final int REPLICATIONS = 30;

    @Override
    public Heading heading() {
        return new Heading(REPLICATIONS + " replications in one process", "s", false);
    }

    @Override
    public Results run(Millrace millrace) throws IOException, InterruptedException {
        List<String> tables = IntStream.range(0, REPLICATIONS)
                .mapToObj(number -> "items_" + number)
                .toList();
        long rows = Math.max(1, Math.round(50_000 * scale));
        Map<String, String> stages = new LinkedHashMap<>();
        stages.put(
                "load",
                "CREATE TABLE # AS SELECT id, 0 AS n, md5(id::text) AS note FROM generate_series(1, " + rows
                        + ") id; ALTER TABLE # ADD PRIMARY KEY (id)");
        stages.put("catch-up", "UPDATE # SET n = n + 1");
        Results results = new Results();
        try (Servers servers = new Servers()) {
            Database target = servers.newTarget();
            for (Map.Entry<String, String> stage : stages.entrySet()) {
                tables.forEach(
                        table -> servers.source().execute(stage.getValue().replace("#", table)));
                Outcome outcome = Course.time(
                        stage.getKey(),
                        Millrace.NAME,
                        servers,
                        () -> millrace.runEachOnce(servers.source(), target, tables, Course.timeLimit(scale)),
                        () -> Course.requireEqual(Fingerprint.of(servers.source()), target));
                results.add(stage.getKey(), Millrace.NAME, outcome);
            }
        }
        return results;
    }
}
