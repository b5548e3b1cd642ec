package millrace.bench.race;

import static millrace.bench.database.Engine.DUCKDB;
import static millrace.bench.database.Engine.H2;
import static millrace.bench.database.Engine.MARIADB;
import static millrace.bench.database.Engine.POSTGRESQL;
import static millrace.bench.database.Engine.SQLITE;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import millrace.bench.contender.Millrace;
import millrace.bench.database.Endpoints;
import millrace.bench.database.Engine;
import millrace.bench.database.Servers;
import millrace.bench.report.Heading;
import millrace.bench.report.Results;
import millrace.bench.workload.ScriptedWorkload;

/** Millrace alone, loading and catching up along several routes. The first is the reference. */
public final class RouteRace implements SoloRace, RowForEachRunner {
    public static final List<String> USUAL_WORKLOADS = List.of("oltp", "events");

    private final String title;
    private final List<Route> routes;
    private final List<String> workloads;
    private final double scale;

    private RouteRace(String title, List<Route> routes, List<String> workloads, double scale) {
        this.title = title;
        this.routes = routes;
        this.workloads = workloads;
        this.scale = scale;
    }

    /** From PostgreSQL into each of these. */
    public static Race ofTargets(List<Engine> targets, List<String> workloads, double scale) {
        List<Route> routes = targets.stream()
                .map(target -> new Route(target.title(), POSTGRESQL, target, true))
                .toList();
        return new RouteRace("Targets", routes, workloads, scale);
    }

    /** From MariaDB into each of these, and from each source with no log into PostgreSQL, beside PostgreSQL in both modes. */
    public static Race ofSources(List<Engine> targets, List<String> workloads, double scale) {
        List<Route> routes = new ArrayList<>(List.of(Route.byLog(POSTGRESQL, POSTGRESQL)));
        targets.forEach(target -> routes.add(Route.byLog(MARIADB, target)));
        List.of(POSTGRESQL, SQLITE, DUCKDB, H2).forEach(source -> routes.add(Route.byRefresh(source, POSTGRESQL)));
        return new RouteRace("Sources", routes, workloads, scale);
    }

    @Override
    public Heading heading() {
        return new Heading(title, "s", false);
    }

    @Override
    public Results run(Millrace millrace) throws IOException, SQLException, InterruptedException {
        Results results = new Results();
        for (String name : workloads) {
            try (Servers servers = new Servers();
                    Endpoints endpoints = new Endpoints(servers)) {
                new RouteHeat(millrace, new ScriptedWorkload(name, scale), servers, endpoints).run(routes, results);
            }
        }
        return results;
    }
}
