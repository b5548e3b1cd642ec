package millrace.bench.race;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import millrace.bench.contender.Contender;
import millrace.bench.contender.ContenderFailure;
import millrace.bench.contender.Deadline;
import millrace.bench.contender.DebeziumSink;
import millrace.bench.contender.FinishLine;
import millrace.bench.contender.Millrace;
import millrace.bench.contender.MillracePlugin;
import millrace.bench.contender.Publisher;
import millrace.bench.contender.Sink;
import millrace.bench.contender.SinkWorker;
import millrace.bench.database.Database;
import millrace.bench.database.Fingerprint;
import millrace.bench.database.Servers;
import millrace.bench.report.Heading;
import millrace.bench.report.Outcome;
import millrace.bench.report.Results;
import millrace.bench.workload.Workload;
import millrace.sandbox.KafkaBroker;

/**
 * Times a backlog from Kafka into PostgreSQL. Debezium's connector writes the topics, and each contender reads those very ones. Millrace
 * does so twice: by its command, and by its sink connector.
 */
public record ConsumeRace(MillracePlugin connector, List<String> workloads, double scale) implements KafkaRace {
    private static final String PREFIX = "debezium";

    /** A runner whose target is ready. */
    private record Lane(String runner, Lap lap) {}

    private interface Lap {
        Outcome run(Fingerprint expected) throws IOException, InterruptedException;
    }

    @Override
    public Heading heading() {
        return new Heading("Kafka to PostgreSQL", "s", true);
    }

    @Override
    public void run(Workload workload, Servers servers, KafkaBroker broker, List<Contender> contenders, Results results)
            throws IOException, InterruptedException {
        Database source = servers.source();
        List<Lane> lanes = new ArrayList<>();
        for (Contender contender : contenders) {
            if (contender instanceof Millrace millrace) {
                lanes.add(byCommand(millrace, workload, servers, broker));
                lanes.add(inWorker(connector, workload, servers, broker));
            } else {
                lanes.add(inWorker(new DebeziumSink(contender.name()), workload, servers, broker));
            }
        }
        try (Publisher publisher = Publisher.ofDebezium(source, broker, PREFIX)) {
            Course.writeBacklog(source, workload);
            publishAll(publisher, source);
        }
        Fingerprint expected = Fingerprint.of(source);
        for (Lane lane : lanes) {
            results.add(workload.name(), lane.runner(), lane.lap().run(expected));
        }
    }

    @Override
    public boolean hasMillraceFailed(Results results) {
        return results.hasFailed(Millrace.NAME) || results.hasFailed(connector.name());
    }

    /** The connector confirms a place in the log once Kafka has all before it, and only when a later change comes. */
    private void publishAll(Publisher publisher, Database source) throws InterruptedException {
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

    private Lane byCommand(Millrace millrace, Workload workload, Servers servers, KafkaBroker broker) {
        Database target = filledTarget(workload, servers);
        String topics = broker.address(PREFIX) + "?start=oldest";
        return new Lane(
                millrace.name(),
                expected -> Course.time(
                        workload.name(),
                        millrace.name(),
                        servers,
                        () -> millrace.runOnce(topics, target.address(), "load: none\n", Course.timeLimit(scale)),
                        () -> Course.requireEqual(expected, target)));
    }

    private Lane inWorker(Sink sink, Workload workload, Servers servers, KafkaBroker broker) {
        Database target = filledTarget(workload, servers);
        return new Lane(sink.name(), expected -> {
            try (SinkWorker worker = new SinkWorker(sink, servers.source(), target, broker, PREFIX)) {
                return Course.time(
                        workload.name(),
                        sink.name(),
                        servers,
                        () -> worker.runToEnd(new Deadline(Course.timeLimit(scale), "the last offset")),
                        () -> Course.requireEqual(expected, target));
            } catch (ContenderFailure notStarted) {
                return Course.failed(workload.name(), sink.name(), notStarted);
            }
        });
    }

    private static Database filledTarget(Workload workload, Servers servers) {
        Database target = servers.newTarget();
        Course.createTables(target, workload);
        servers.source().copyRowsTo(target);
        target.execute("VACUUM ANALYZE");
        return target;
    }
}
