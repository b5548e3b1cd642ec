package millrace.bench.race;

import java.io.IOException;
import java.util.List;
import millrace.bench.contender.Contender;
import millrace.bench.contender.Debezium;
import millrace.bench.contender.Millrace;
import millrace.bench.database.Servers;
import millrace.bench.database.WarmBroker;
import millrace.bench.report.Results;
import millrace.bench.workload.ScriptedWorkload;
import millrace.bench.workload.Workload;
import millrace.sandbox.KafkaBroker;

/** A race against Debezium, with new servers and a new broker for each workload. */
interface KafkaRace extends Race {
    List<String> workloads();

    double scale();

    /** The source is filled, and has no backlog yet. */
    void run(Workload workload, Servers servers, KafkaBroker broker, List<Contender> contenders, Results results)
            throws IOException, InterruptedException;

    @Override
    default boolean admits(Contender contender) {
        return contender instanceof Millrace || contender instanceof Debezium;
    }

    @Override
    default Results run(List<Contender> contenders) throws IOException, InterruptedException {
        Results results = new Results();
        for (String name : workloads()) {
            try (Servers servers = new Servers();
                    KafkaBroker broker = WarmBroker.start()) {
                Workload workload = new ScriptedWorkload(name, scale());
                Course.prepareSource(servers.source(), workload);
                run(workload, servers, broker, contenders, results);
            }
        }
        return results;
    }
}
