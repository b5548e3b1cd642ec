package millrace.bench.race;

import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import millrace.bench.contender.ContenderFailure;
import millrace.bench.contender.FinishLine;
import millrace.bench.contender.Millrace;
import millrace.bench.contender.Replication;
import millrace.bench.database.Database;
import millrace.bench.database.Endpoint;
import millrace.bench.database.Fingerprint;
import millrace.bench.database.Servers;
import millrace.bench.report.Heading;
import millrace.bench.report.Results;
import millrace.bench.workload.ProbedWorkload;
import millrace.bench.workload.ScriptedWorkload;

/**
 * Verifies and refreshes a table of four million rows under steady traffic, and watches how far the other tables fall behind.
 * It fails unless the sound copy is found equal and every planted difference is named.
 */
public record UpkeepRace(double scale) implements SoloRace {
    private static final int PLANTED = 100;
    private static final String LAG = "SELECT extract(epoch FROM clock_timestamp() - at) FROM pulse";

    @Override
    public Heading heading() {
        return new Heading("Upkeep at 1,000 transactions a second", "s", false);
    }

    @Override
    @SuppressWarnings("try") // the traffic only has to flow
    public Results run(Millrace millrace) throws IOException, SQLException, InterruptedException {
        Results results = new Results();
        long rows = Math.max(10 * PLANTED, Math.round(4_000_000 * scale));
        try (Servers servers = new Servers()) {
            Database source = servers.source();
            Database copy = servers.newTarget();
            Endpoint target = Endpoint.of(copy);
            source.execute(
                    "CREATE TABLE large AS SELECT id, 0 AS n, md5(id::text) AS note FROM generate_series(1, " + rows
                            + ") id",
                    "ALTER TABLE large ADD PRIMARY KEY (id)",
                    "CREATE TABLE pulse AS SELECT 1 AS id, now() AS at",
                    "ALTER TABLE pulse ADD PRIMARY KEY (id)");
            Course.prepareSource(source, new ProbedWorkload(new ScriptedWorkload("tpcb", scale)));
            millrace.runOnce(source, target, Course.timeLimit(scale));
            servers.settle();
            String update =
                    "UPDATE large SET n = n + 1 WHERE id = (SELECT 1 + floor(random() * " + rows / 2 + ")::int)";
            try (Replication replication = millrace.follow(source, target)) {
                replication.start();
                try (SteadyTraffic traffic = SteadyTraffic.start(source, "CALL transact()", Duration.ofMillis(1), 4);
                        SteadyTraffic updates = SteadyTraffic.start(source, update, Duration.ofMillis(10), 1);
                        SteadyTraffic pulse = SteadyTraffic.start(
                                source, "UPDATE pulse SET at = clock_timestamp()", Duration.ofMillis(20), 1)) {
                    FinishLine.draw(source).await(copy, replication, Course.timeLimit(scale));
                    measure(millrace, source, target, copy, rows, results);
                }
                FinishLine.draw(source).await(copy, replication, Course.timeLimit(scale));
                Course.requireEqual(Fingerprint.of(source), copy);
            } catch (ContenderFailure failure) {
                results.add("all", Millrace.NAME, Course.failed("upkeep", Millrace.NAME, failure));
            }
        }
        return results;
    }

    private void measure(Millrace millrace, Database source, Endpoint target, Database copy, long rows, Results results)
            throws IOException, InterruptedException {
        Duration limit = Course.timeLimit(scale);
        long began = System.nanoTime();
        OptionalLong peak = millrace.complete(source, target, limit, "verify");
        record(results, "verify a sound copy", System.nanoTime() - began, peak);

        // In the half of the table that the traffic leaves alone, where nothing mends them by chance.
        List<Long> keys = LongStream.range(0, PLANTED)
                .map(place -> rows - place * (rows / 2 / PLANTED))
                .boxed()
                .toList();
        keys.forEach(
                key -> copy.execute((key % 3 == 0 ? "DELETE FROM large" : "UPDATE large SET note = upper(note) || ' '")
                        + " WHERE id = " + key));
        began = System.nanoTime();
        List<String> named = millrace.verify(source, target, limit)
                .lines()
                .filter(line -> line.contains(")=("))
                .toList();
        if (named.size() != PLANTED
                || !keys.stream()
                        .allMatch(key -> named.stream().anyMatch(line -> line.endsWith("(id)=(" + key + ")")))) {
            throw new ContenderFailure(
                    "wrong", "verify named " + named.size() + " rows, and not the " + PLANTED + " that were planted");
        }
        record(results, "verify, naming 100 planted rows", System.nanoTime() - began, OptionalLong.empty());

        AtomicBoolean over = new AtomicBoolean();
        CompletableFuture<Double> lag =
                CompletableFuture.supplyAsync(() -> worstLag(copy, over), work -> new Thread(work).start());
        began = System.nanoTime();
        try {
            millrace.complete(source, target, limit, "refresh", "large");
        } finally {
            over.set(true);
        }
        record(results, "refresh", System.nanoTime() - began, OptionalLong.empty());
        record(results, "worst lag of other tables meanwhile", Math.round(lag.join() * 1e9), OptionalLong.empty());
    }

    private static void record(Results results, String row, long nanos, OptionalLong peak) {
        results.add(row, Millrace.NAME, Course.finished(row, Millrace.NAME, nanos, peak));
    }

    private static double worstLag(Database copy, AtomicBoolean over) {
        double worst = 0;
        try (Connection connection = copy.connect();
                PreparedStatement query = connection.prepareStatement(LAG)) {
            for (; !over.get(); LockSupport.parkNanos(Duration.ofMillis(20).toNanos())) {
                try (ResultSet row = query.executeQuery()) {
                    worst = Math.max(worst, row.next() ? row.getDouble(1) : Double.POSITIVE_INFINITY);
                }
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
        return worst;
    }
}
