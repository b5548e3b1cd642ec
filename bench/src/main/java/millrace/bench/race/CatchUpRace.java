package millrace.bench.race;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Predicate;
import millrace.bench.contender.Contender;
import millrace.bench.contender.ContenderFailure;
import millrace.bench.contender.Debezium;
import millrace.bench.contender.FinishLine;
import millrace.bench.contender.Replication;
import millrace.bench.database.Fingerprint;
import millrace.bench.database.Servers;
import millrace.bench.race.Course.Lane;
import millrace.bench.report.Heading;
import millrace.bench.report.Outcome;
import millrace.bench.report.Results;
import millrace.bench.workload.ScriptedWorkload;
import millrace.bench.workload.Workload;

/** Times a cold start through a backlog. All attach before it is written, so all read the very same log. */
public final class CatchUpRace implements Race {
    private final String title;
    private final List<Workload> workloads;
    private final Predicate<Contender> admitted;
    private final Duration limit;

    private CatchUpRace(String title, List<String> workloads, Predicate<Contender> admitted, double scale) {
        this.title = title;
        this.workloads = workloads.stream()
                .<Workload>map(name -> new ScriptedWorkload(name, scale))
                .toList();
        this.admitted = admitted;
        this.limit = Course.timeLimit(scale);
    }

    public static Race through(List<String> workloads, double scale) {
        return new CatchUpRace("Catching up with a backlog", workloads, contender -> true, scale);
    }

    /** Debezium sits out, since it applies a transaction in pieces and so has nothing to hold. */
    public static Race throughOneLargeTransaction(double scale) {
        return new CatchUpRace(
                "One transaction of %,d MB".formatted(Math.round(1200 * scale)),
                List.of("large-transaction"),
                contender -> !(contender instanceof Debezium),
                scale);
    }

    @Override
    public Heading heading() {
        return new Heading(title, "s", true);
    }

    @Override
    public boolean admits(Contender contender) {
        return admitted.test(contender);
    }

    @Override
    public Results run(List<Contender> contenders) throws IOException, SQLException, InterruptedException {
        Results results = new Results();
        for (Workload workload : workloads) {
            try (Servers servers = new Servers()) {
                Map<Contender, Outcome> outcomes = race(workload, contenders, servers);
                contenders.forEach(contender ->
                        results.add(workload.name(), contender.name(), requireNonNull(outcomes.get(contender))));
            }
        }
        return results;
    }

    private Map<Contender, Outcome> race(Workload workload, List<Contender> contenders, Servers servers)
            throws IOException, SQLException, InterruptedException {
        Course.prepareSource(servers.source(), workload);
        Map<Contender, Outcome> outcomes = new LinkedHashMap<>();
        Map<Contender, Lane> lanes = new LinkedHashMap<>();
        for (Contender contender : contenders) {
            try {
                lanes.put(contender, Course.attach(contender, servers, workload));
            } catch (ContenderFailure failure) {
                outcomes.put(contender, Course.failed(workload, contender, failure));
            }
        }

        FinishLine finish = Course.writeBacklog(servers.source(), workload);
        Fingerprint expected = Fingerprint.of(servers.source());

        for (Map.Entry<Contender, Lane> entry : lanes.entrySet()) {
            Contender contender = entry.getKey();
            contender.beforeStart(servers.source(), entry.getValue().target());
            servers.settle();
            try {
                Lap lap = catchUp(entry.getValue(), finish, limit);
                Course.requireEqual(expected, entry.getValue().target());
                outcomes.put(contender, Course.finished(workload, contender, lap.nanoseconds(), lap.peakMemory()));
            } catch (ContenderFailure failure) {
                outcomes.put(contender, Course.failed(workload, contender, failure));
            }
        }
        return outcomes;
    }

    static Lap catchUp(Lane lane, FinishLine finish, Duration limit)
            throws IOException, SQLException, InterruptedException {
        try (Replication replication = lane.replication()) {
            long began = System.nanoTime();
            replication.start();
            long ended = finish.await(lane.target(), replication, limit);
            // A contender that commits table by table may show the line just before the rest of its last batch.
            Thread.sleep(1000);
            replication.requireRunning();
            return new Lap(ended - began, replication.peakMemory());
        }
    }

    record Lap(long nanoseconds, OptionalLong peakMemory) {}
}
