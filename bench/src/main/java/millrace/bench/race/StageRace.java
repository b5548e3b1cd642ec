package millrace.bench.race;

import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Stream;
import millrace.bench.contender.Contender;
import millrace.bench.contender.ContenderFailure;
import millrace.bench.contender.Debezium;
import millrace.bench.contender.FinishLine;
import millrace.bench.contender.Millrace;
import millrace.bench.contender.Replication;
import millrace.bench.database.Database;
import millrace.bench.database.Fingerprint;
import millrace.bench.database.Servers;
import millrace.bench.report.Heading;
import millrace.bench.report.Outcome;
import millrace.bench.report.Results;
import millrace.bench.workload.ScriptedWorkload;
import millrace.bench.workload.Workload;

/**
 * Times the capture of a backlog into a stage, and its apply from there, beside the built-in on the same changes. Then it watches a
 * stage age. The stage and the copies are on the target's server, and each time is that of {@code run --once}.
 */
public record StageRace(List<String> workloads, double scale) implements Race {
    private static final String CCD = "tables: {items: {kind: ccd}}\n";
    private static final int STEADY_SECONDS = 40;

    @Override
    public Heading heading() {
        return new Heading("Stages", "s", false);
    }

    @Override
    public boolean admits(Contender contender) {
        return !(contender instanceof Debezium);
    }

    @Override
    public Results run(List<Contender> contenders) throws IOException, SQLException, InterruptedException {
        Results results = new Results();
        List<Contender> peers = contenders.stream()
                .filter(contender -> !(contender instanceof Millrace))
                .toList();
        for (Contender contender : contenders) {
            if (contender instanceof Millrace millrace) {
                try {
                    for (String workload : workloads) {
                        race(millrace, peers, new ScriptedWorkload(workload, scale), results);
                    }
                    age(millrace, results);
                } catch (ContenderFailure failure) {
                    results.add("all", Millrace.NAME, Course.failed("stages", Millrace.NAME, failure));
                }
            }
        }
        return results;
    }

    private void race(Millrace millrace, List<Contender> peers, Workload workload, Results results)
            throws IOException, SQLException, InterruptedException {
        try (Servers servers = new Servers()) {
            Database source = servers.source();
            Course.prepareSource(source, workload);
            Database stage = servers.newTarget();
            Database copy = servers.newTarget();
            Course.createTables(copy, workload);
            source.copyRowsTo(copy);
            copy.execute("VACUUM ANALYZE");
            Map<String, Hop> hops = new LinkedHashMap<>();
            hops.put("capture", new Hop(millrace, source.address(), "stage:" + stage.address(), "prune: false\n"));
            hops.put("apply", new Hop(millrace, "stage:" + stage.address(), copy.address(), "load: none\n"));
            for (Hop hop : hops.values()) {
                hop.once(scale);
            }
            Map<Contender, Course.Lane> lanes = new LinkedHashMap<>();
            for (Contender peer : peers) {
                lanes.put(peer, Course.attach(peer, servers, workload));
            }
            FinishLine finish = Course.writeBacklog(source, workload);
            for (Map.Entry<String, Hop> hop : hops.entrySet()) {
                servers.settle();
                time(workload.name() + " " + hop.getKey(), hop.getValue(), results);
            }
            Fingerprint expected = Fingerprint.of(source);
            Course.requireEqual(expected, copy);
            for (Map.Entry<Contender, Course.Lane> lane : lanes.entrySet()) {
                servers.settle();
                CatchUpRace.Lap lap = CatchUpRace.catchUp(lane.getValue(), finish, Course.timeLimit(scale));
                Course.requireEqual(expected, lane.getValue().target());
                Outcome outcome = Course.finished(workload, lane.getKey(), lap.nanoseconds(), lap.peakMemory());
                hops.keySet()
                        .forEach(hop -> results.add(
                                workload.name() + " " + hop, lane.getKey().name(), outcome));
            }
        }
    }

    @SuppressWarnings("try") // the traffic only has to flow
    private void age(Millrace millrace, Results results) throws IOException, InterruptedException {
        try (Servers servers = new Servers()) {
            Database source = servers.source();
            Database stage = servers.newTarget();
            Database copy = servers.newTarget();
            long rows = Math.max(10_000, Math.round(200_000 * scale));
            source.execute(
                    "CREATE TABLE items AS SELECT id, 0 AS n, md5(id::text) AS note FROM generate_series(1, " + rows
                            + ") id",
                    "ALTER TABLE items ADD PRIMARY KEY (id)");
            Hop capture = new Hop(millrace, source.address(), "stage:" + stage.address(), CCD);
            Hop apply = new Hop(millrace, "stage:" + stage.address(), copy.address(), "");
            for (int length : List.of(1, 10)) {
                source.execute(Collections.nCopies(length - 1, "UPDATE items SET n = n + 1")
                        .toArray(String[]::new));
                capture.once(scale);
                apply.once(scale);
                // These servers do not vacuum by themselves.
                Stream.of(source, stage, copy).forEach(database -> database.execute("VACUUM ANALYZE"));
                capture.once(scale);
                source.execute("UPDATE items SET n = n + 1 WHERE id <= 10000");
                servers.settle();
                time("capture 10,000 changes, history x" + length, capture, results);
                time("apply 10,000 changes, history x" + length, apply, results);
            }
            String update = "UPDATE items SET n = n + 1 WHERE id = (SELECT 1 + floor(random() * " + rows + ")::int)";
            List<Long> held = new ArrayList<>();
            try (Replication capturing = capture.follow();
                    Replication applying = apply.follow();
                    SteadyTraffic traffic = SteadyTraffic.start(source, update, Duration.ofMillis(1), 2)) {
                while (held.size() < 2 * STEADY_SECONDS) {
                    Thread.sleep(1_000);
                    held.add(Long.valueOf(
                            stage.query("SELECT count(*) FROM cd_items").get(0)));
                }
            }
            capture.once(scale);
            apply.once(scale);
            Course.requireEqual(Fingerprint.of(source), copy);
            requireSteady(
                    Collections.max(held.subList(0, STEADY_SECONDS)),
                    Collections.max(held.subList(STEADY_SECONDS, held.size())));
        }
    }

    private static void requireSteady(long earlier, long later) {
        String rows =
                "at most %,d CD rows in the first %d s, and %,d in the next".formatted(earlier, STEADY_SECONDS, later);
        if (later > earlier * 1.25) {
            throw new ContenderFailure("growing", rows);
        }
        System.out.println("- Under 1,000 transactions a second, the stage held " + rows + ".\n");
    }

    private void time(String row, Hop hop, Results results) throws IOException, InterruptedException {
        long began = System.nanoTime();
        OptionalLong peak = hop.once(scale);
        results.add(row, Millrace.NAME, Course.finished(row, Millrace.NAME, System.nanoTime() - began, peak));
    }

    /** One replication to or from a stage. */
    private record Hop(Millrace millrace, String from, String to, String settings) {
        OptionalLong once(double scale) throws IOException, InterruptedException {
            return millrace.runOnce(from, to, settings, Course.timeLimit(scale));
        }

        Replication follow() throws IOException {
            Replication replication = millrace.follow(from, to, settings);
            replication.start();
            return replication;
        }
    }
}
