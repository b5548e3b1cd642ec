package millrace.bench.race;

import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import millrace.bench.contender.Contender;
import millrace.bench.contender.ContenderFailure;
import millrace.bench.contender.Debezium;
import millrace.bench.contender.FinishLine;
import millrace.bench.contender.Replication;
import millrace.bench.database.Database;
import millrace.bench.database.Fingerprint;
import millrace.bench.database.Servers;
import millrace.bench.race.Course.Lane;
import millrace.bench.report.Heading;
import millrace.bench.report.Outcome;
import millrace.bench.report.Results;
import millrace.bench.workload.ProbedWorkload;
import millrace.bench.workload.ScriptedWorkload;
import millrace.bench.workload.Workload;

/**
 * Times probe rows from just before their commit to their first sighting at the target, under steady traffic. Both
 * servers read this machine's clock. The scale sets the size of the tables, the warm-up and the number of probes.
 */
public record LatencyRace(double scale) implements Race {
    private static final int TRANSACTIONS_PER_SECOND = 1000;
    // No multiple of the traffic's period or of a likely timer, so that probes meet every phase of both.
    private static final Duration PROBE_PERIOD = Duration.ofNanos(19_730_000);

    @Override
    public Heading heading() {
        return new Heading("From commit to visible, at 1,000 transactions a second", "ms", false);
    }

    @Override
    public boolean admits(Contender contender) {
        return !(contender instanceof Debezium);
    }

    @Override
    public Results run(List<Contender> contenders) throws IOException, SQLException, InterruptedException {
        Workload workload = new ProbedWorkload(new ScriptedWorkload("tpcb", scale));
        Results results = new Results();
        try (Servers servers = new Servers()) {
            Course.prepareSource(servers.source(), workload);
            for (Contender contender : contenders) {
                Percentiles outcome;
                try {
                    outcome = follow(Course.attach(contender, servers, workload), servers);
                } catch (ContenderFailure failure) {
                    Outcome failed = Course.failed(workload, contender, failure);
                    outcome = new Percentiles(failed, failed);
                }
                results.add("median", contender.name(), outcome.median());
                results.add("99th percentile", contender.name(), outcome.ninetyNinth());
            }
        }
        return results;
    }

    private Percentiles follow(Lane lane, Servers servers) throws IOException, SQLException, InterruptedException {
        Database source = servers.source();
        servers.settle();
        try (Replication replication = lane.replication()) {
            replication.start();
            FinishLine.draw(source).await(lane.target(), replication, Course.timeLimit(scale));
            List<String> delays = probe(source, lane.target());
            FinishLine.draw(source).await(lane.target(), replication, Course.timeLimit(scale));
            if (delays.get(0) == null) {
                throw new ContenderFailure("timed out", "too few probes arrived");
            }
            Course.requireEqual(Fingerprint.of(source), lane.target());
            OptionalLong peakMemory = replication.peakMemory();
            return new Percentiles(
                    new Outcome.Measured(Double.parseDouble(delays.get(0)), peakMemory),
                    new Outcome.Measured(Double.parseDouble(delays.get(1)), peakMemory));
        }
    }

    @SuppressWarnings("try") // the probes only have to flow
    private List<String> probe(Database source, Database target) throws InterruptedException {
        Duration period = Duration.ofSeconds(1).dividedBy(TRANSACTIONS_PER_SECOND);
        long wanted = Math.max(100, Math.round(1000 * scale));
        long patience = PROBE_PERIOD.multipliedBy(wanted).toSeconds() + 60;
        try (SteadyTraffic traffic = SteadyTraffic.start(source, "CALL transact()", period, 4);
                SteadyTraffic probes = SteadyTraffic.start(source, "CALL send_probe()", PROBE_PERIOD, 1)) {
            Thread.sleep(Math.max(2000, Math.round(15_000 * Math.min(scale, 1))));
            List<String> delays = target.query("CALL watch_probes(%d, '%d s', NULL, NULL)".formatted(wanted, patience));
            double rate = traffic.transactionsPerSecond();
            if (rate < 0.95 * TRANSACTIONS_PER_SECOND) {
                throw new ContenderFailure(
                        "source too slow", "it managed " + Math.round(rate) + " transactions a second");
            }
            return delays;
        }
    }

    private record Percentiles(Outcome median, Outcome ninetyNinth) {}
}
