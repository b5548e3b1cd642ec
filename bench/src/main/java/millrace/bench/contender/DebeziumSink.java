package millrace.bench.contender;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import millrace.bench.database.Database;
import millrace.bench.debezium.EngineToSink;
import millrace.sandbox.ConnectCluster;

/** Debezium's JDBC sink, tuned for throughput. */
public record DebeziumSink(String name) implements Sink {
    @Override
    public Path plugins() {
        return ConnectCluster.debezium();
    }

    /** A sink has one way to write, and a table with no key cannot be upserted, so there may be two. */
    @Override
    public List<Connector> connectors(Database source, String topics, Database target) {
        List<String> keyed = source.query("SELECT conrelid::regclass::text FROM pg_constraint WHERE contype = 'p'");
        List<Connector> connectors = new ArrayList<>();
        source.tables().stream().collect(Collectors.groupingBy(keyed::contains)).forEach((hasKey, tables) -> {
            Map<String, String> settings = new HashMap<>(Debezium.sinkSettings(source, target));
            settings.putAll(hasKey ? EngineToSink.KEYED : EngineToSink.KEYLESS);
            settings.put("connector.class", "io.debezium.connector.jdbc.JdbcSinkConnector");
            settings.put("topics", "idle");
            connectors.add(new Connector(hasKey ? "keyed" : "keyless", tables, settings));
        });
        return connectors;
    }
}
