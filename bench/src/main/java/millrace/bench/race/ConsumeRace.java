package millrace.bench.race;

import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;
import millrace.bench.contender.Contender;
import millrace.bench.contender.ContenderFailure;
import millrace.bench.contender.Deadline;
import millrace.bench.contender.DebeziumPublisher;
import millrace.bench.contender.DebeziumSink;
import millrace.bench.contender.FinishLine;
import millrace.bench.contender.Millrace;
import millrace.bench.database.Database;
import millrace.bench.database.Fingerprint;
import millrace.bench.database.Servers;
import millrace.bench.race.CatchUpRace.Lap;
import millrace.bench.report.Heading;
import millrace.bench.report.Outcome;
import millrace.bench.report.Results;
import millrace.bench.workload.Workload;
import millrace.sandbox.KafkaBroker;

/** Times a backlog from Kafka into PostgreSQL. Debezium's connector writes the topics, and each contender reads those very ones. */
public record ConsumeRace(List<String> workloads, double scale) implements KafkaRace {
    private static final String PREFIX = "debezium";

    @Override
    public Heading heading() {
        return new Heading("Kafka to PostgreSQL", "s", true);
    }

    @Override
    public void run(Workload workload, Servers servers, KafkaBroker broker, List<Contender> contenders, Results results)
            throws IOException, InterruptedException {
        Database source = servers.source();
        List<Database> targets =
                contenders.stream().map(contender -> servers.newTarget()).toList();
        for (Database target : targets) {
            Course.createTables(target, workload);
            source.copyRowsTo(target);
            target.execute("VACUUM ANALYZE");
        }
        try (DebeziumPublisher publisher = new DebeziumPublisher(source, broker, PREFIX)) {
            Course.writeBacklog(source, workload);
            publishAll(publisher, source);
        }
        for (int lane = 0; lane < contenders.size(); lane++) {
            servers.settle();
            Contender contender = contenders.get(lane);
            results.add(
                    workload.name(), contender.name(), judge(workload, contender, source, targets.get(lane), broker));
        }
    }

    /** The connector confirms a place in the log once Kafka has all before it, and only when a later change comes. */
    private void publishAll(DebeziumPublisher publisher, Database source) throws InterruptedException {
        String behind = "SELECT 1 FROM pg_replication_slots WHERE confirmed_flush_lsn < '"
                + source.query("SELECT pg_current_wal_lsn()").get(0) + "'";
        Deadline deadline = new Deadline(Course.timeLimit(scale), "Debezium's connector");
        publisher.start();
        while (!source.query(behind).isEmpty()) {
            publisher.requireRunning();
            deadline.requireTimeLeft();
            FinishLine.touch(source);
            Thread.sleep(1000);
        }
    }

    private Outcome judge(Workload workload, Contender contender, Database source, Database target, KafkaBroker broker)
            throws IOException, InterruptedException {
        try {
            Lap lap = contender instanceof Millrace millrace
                    ? time(millrace, target, broker)
                    : timeSink(source, target, broker);
            Course.requireEqual(Fingerprint.of(source), target);
            return Course.finished(workload, contender, lap.nanoseconds(), lap.peakMemory());
        } catch (ContenderFailure failure) {
            return Course.failed(workload, contender, failure);
        }
    }

    private Lap time(Millrace millrace, Database target, KafkaBroker broker) throws IOException, InterruptedException {
        long began = System.nanoTime();
        OptionalLong peak = millrace.runOnce(
                broker.address(PREFIX) + "?start=oldest", target.address(), "load: none\n", Course.timeLimit(scale));
        return new Lap(System.nanoTime() - began, peak);
    }

    private Lap timeSink(Database source, Database target, KafkaBroker broker) throws InterruptedException {
        try (DebeziumSink sink = new DebeziumSink(source, target, broker, PREFIX)) {
            long began = System.nanoTime();
            sink.runToEnd(new Deadline(Course.timeLimit(scale), "the last offset"));
            return new Lap(System.nanoTime() - began, sink.peakMemory());
        }
    }
}
