package millrace.bench.race;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import millrace.bench.contender.ContenderFailure;
import millrace.bench.contender.Millrace;
import millrace.bench.database.Endpoint;
import millrace.bench.database.Endpoints;
import millrace.bench.database.Servers;
import millrace.bench.report.Outcome;
import millrace.bench.report.Results;
import millrace.bench.workload.ScriptedWorkload;

/**
 * One workload of a {@link RouteRace}. Every target is loaded before the backlog is written, so all that share a source read the very
 * same log. A run is timed from its start to its exit, since nothing else can open a DuckDB or H2 file meanwhile.
 */
record RouteHeat(Millrace millrace, ScriptedWorkload workload, Servers servers, Endpoints endpoints) {
    void run(List<Route> routes, Results results) throws IOException, SQLException, InterruptedException {
        Course.prepareSource(servers.source(), workload);
        Sources sources = new Sources(millrace, workload, servers.source(), endpoints);
        boolean startsEmpty = Course.isEmpty(servers.source());
        String load = workload.name() + " load";
        String catchUp = workload.name() + " catch-up";
        List<Copy> copies = startsEmpty
                ? load(
                        workload.name() + " empty tables",
                        routes.stream().filter(Route::followsLog).toList(),
                        sources)
                : load(load, routes, sources);

        sources.writeBacklog();
        // Loading no rows says nothing, so then the load that counts is of the backlog's rows, into further targets.
        for (Copy copy : startsEmpty ? load(load, routes, sources) : copies) {
            results.add(load, copy.route().title(), copy.loaded());
        }
        for (Copy copy : copies) {
            if (copy.route().followsLog()) {
                Outcome outcome = copy.loaded() instanceof Outcome.Failed
                        ? new Outcome.Failed("not loaded")
                        : time(catchUp, copy.route(), sources, copy.target());
                results.add(catchUp, copy.route().title(), outcome);
            }
        }
    }

    private List<Copy> load(String stage, List<Route> routes, Sources sources)
            throws IOException, InterruptedException {
        List<Copy> copies = new ArrayList<>();
        for (Route route : routes) {
            Endpoint target = endpoints.newTarget(route.to());
            copies.add(new Copy(route, target, time(stage, route, sources, target)));
        }
        return copies;
    }

    private Outcome time(String stage, Route route, Sources sources, Endpoint target)
            throws IOException, InterruptedException {
        Millrace runner = route.followsLog() ? millrace : millrace.as(Sources.REFRESH);
        try {
            Sources.Source source = sources.of(route.from());
            return Course.time(
                    stage,
                    route.title(),
                    servers,
                    () -> runner.runOnce(source.endpoint(), target, Course.timeLimit(workload.scale())),
                    () -> source.requireEqual(target));
        } catch (ContenderFailure noSource) {
            return Course.failed(stage, route.title(), noSource);
        } finally {
            target.tidy().run();
        }
    }

    private record Copy(Route route, Endpoint target, Outcome loaded) {}
}
