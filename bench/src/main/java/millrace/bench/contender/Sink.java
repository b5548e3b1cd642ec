package millrace.bench.contender;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import millrace.bench.database.Database;

/** A plugin for Kafka Connect that applies Debezium's topics to PostgreSQL. */
public interface Sink {
    String name();

    /** A worker's {@code plugin.path}. */
    Path plugins() throws IOException, InterruptedException;

    /** Together they take every table of the source, whose topics are at the {@code kafka://} address. */
    List<Connector> connectors(Database source, String topics, Database target);

    /** Its settings subscribe it to nothing that has records, and leave out its name and its number of tasks. */
    record Connector(String name, List<String> tables, Map<String, String> settings) {}
}
