package millrace.bench.race;

import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import millrace.bench.contender.ContenderFailure;
import millrace.bench.contender.Millrace;
import millrace.bench.contender.Variant;
import millrace.bench.database.Connectable;
import millrace.bench.database.Endpoint;
import millrace.bench.database.Endpoints;
import millrace.bench.database.Engine;
import millrace.bench.database.Servers;
import millrace.bench.report.Heading;
import millrace.bench.report.Outcome;
import millrace.bench.report.Results;
import millrace.bench.workload.ScriptedWorkload;
import millrace.bench.workload.Workload;

/** Millrace alone, loading and catching up each kind of table at each kind of target. A figure counts only if the sum of a column is right. */
public record KindRace(List<Engine> engines, double scale) implements SoloRace, RowForEachRunner {
    private static final String TOTAL = "SELECT sum(amount) FROM sales";
    private static final String STANDING = TOTAL + " WHERE ibmsnap_operation <> 'D'";
    private static final String BY_REGION = "group-by: [region], aggregates: {amount: sum(amount)}";
    private static final List<Kind> KINDS = List.of(
            new Kind("copy", "", TOTAL, true),
            new Kind("point-in-time", "kind: point-in-time", TOTAL, true),
            new Kind("condensed CCD", "kind: ccd, condensed: true", STANDING, true),
            new Kind(
                    "CCD with before-images",
                    "kind: ccd, before-images: true",
                    "SELECT sum(CASE ibmsnap_operation WHEN 'I' THEN amount WHEN 'U' THEN amount - xamount ELSE -amount END)"
                            + " FROM sales",
                    true),
            new Kind(
                    "base aggregate",
                    "kind: base-aggregate, " + BY_REGION,
                    TOTAL + " WHERE ibmsnap_hlogmarker = (SELECT max(ibmsnap_hlogmarker) FROM sales)",
                    true),
            new Kind("change aggregate", "kind: change-aggregate, " + BY_REGION, TOTAL, false));

    /** The query gives the source's total, less that of the loaded rows if the kind leaves those out. */
    private record Kind(String name, String mapping, String total, boolean loads) {
        long expected(long atLoad, long now) {
            return loads ? now : now - atLoad;
        }
    }

    private record Lane(Kind kind, Engine engine, Endpoint target) {}

    @Override
    public Heading heading() {
        return new Heading("Table kinds", "s", false);
    }

    @Override
    public Results run(Millrace millrace) throws IOException, SQLException, InterruptedException {
        Results results = new Results();
        try (Servers servers = new Servers();
                Endpoints endpoints = new Endpoints(servers)) {
            Workload workload = new ScriptedWorkload("sales", scale);
            Course.prepareSource(servers.source(), workload);
            long loaded = number(servers.source(), TOTAL);
            List<Lane> lanes = new ArrayList<>();
            for (Engine engine : engines) {
                for (Kind kind : KINDS) {
                    Lane lane = new Lane(kind, engine, endpoints.newTarget(engine));
                    lanes.add(lane);
                    time(millrace, servers, lane, "load", kind.expected(loaded, loaded), results);
                }
            }
            Course.writeBacklog(servers.source(), workload);
            long caughtUp = number(servers.source(), TOTAL);
            for (Lane lane : lanes) {
                time(millrace, servers, lane, "catch-up", lane.kind().expected(loaded, caughtUp), results);
            }
        }
        return results;
    }

    private void time(Millrace millrace, Servers servers, Lane lane, String step, long expected, Results results)
            throws IOException, InterruptedException {
        Kind kind = lane.kind();
        String stage = lane.engine().title() + " " + step;
        Millrace mapped = millrace.as(Variant.with(kind.name(), "tables: {sales: {" + kind.mapping() + "}}\n"));
        Outcome outcome = Course.time(
                stage,
                kind.name(),
                servers,
                () -> mapped.runOnce(servers.source(), lane.target(), Course.timeLimit(scale)),
                () -> requireTotal(lane, expected));
        lane.target().tidy().run();
        results.add(stage, kind.name(), outcome);
    }

    private static void requireTotal(Lane lane, long expected) throws SQLException {
        long found = number(lane.target().database(), lane.kind().total());
        if (found != expected) {
            throw new ContenderFailure("unequal", "a total of " + found + " for " + expected);
        }
    }

    private static long number(Connectable database, String query) throws SQLException {
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(query)) {
            row.next();
            return row.getLong(1);
        }
    }
}
