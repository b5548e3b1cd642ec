package millrace.kafka.source;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import millrace.api.connector.Address;
import millrace.api.connector.Needs;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Census;
import millrace.api.data.Row;
import millrace.api.data.Table;
import millrace.api.source.Definition;
import millrace.api.source.Log;
import millrace.api.source.Remainder;
import millrace.api.source.Snapshot;
import millrace.api.source.Source;
import millrace.api.source.Survey;
import millrace.api.source.TableFilter;
import millrace.kafka.Cluster;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** The topics under a prefix, as a source. */
public final class KafkaSource implements Source {
    private final Scope scope;
    private final Brokers brokers;
    private final Catalog catalog;
    private final Records.Opener opener;

    private KafkaSource(Address address, Scope.@Nullable Part part, @Nullable Relay relay) {
        scope = new Scope(new Cluster(address, Scope.OPTIONS), part, new Markers());
        brokers = new Brokers(scope.cluster());
        catalog = new Catalog(scope, brokers);
        opener = from -> relay == null || from.isEmpty()
                ? brokers.consume(from, IsolationLevel.READ_COMMITTED)
                : relayed(relay, from.entrySet().iterator().next());
    }

    private Records relayed(Relay relay, Map.Entry<TopicPartition, Long> from) {
        return new RelayedRecords(relay, from.getKey(), from.getValue(), brokers);
    }

    public static Source of(Address address, Needs needs) {
        if (!needs.log()) {
            throw ReplicationException.stop(new Problem(
                    null, "a topic holds changes, and `mode: refresh` reads none", "mirror it, perhaps by `interval`"));
        }
        return new KafkaSource(address, null, null);
    }

    /** One topic's table and none of its records, for setting up a copy that its partitions will share. */
    public static Source ofTable(Address address, String topic) {
        return new KafkaSource(address, new Scope.Part(topic, Scope.NO_PARTITION), null);
    }

    /** One partition, whose records someone else consumes. */
    public static Source ofPartition(Address address, TopicPartition partition, Relay relay) {
        return new KafkaSource(address, new Scope.Part(partition.topic(), partition.partition()), relay);
    }

    @Override
    public String identity() {
        return brokers.topics().identity();
    }

    @Override
    public Survey survey(TableFilter wanted, @Nullable String id) {
        return catalog.survey(wanted);
    }

    @Override
    public boolean hasDrifted(Table table, String formerShape) {
        return !table.shape().equals(formerShape);
    }

    @Override
    public Problem lackOfBeforeImages(Table table, String need) {
        return new Problem(
                table.name(),
                need
                        + " needs the whole old row of each change, and a topic with a key does not say whether it has that",
                "do without it, or replicate the table from its database");
    }

    @Override
    public Optional<Census> census(Table table, List<Integer> key) {
        return Optional.empty();
    }

    @Override
    public Map<Table, Definition> define(List<Table> tables) {
        return tables.stream().collect(Collectors.toMap(table -> table, table -> new Definition(List.of(), null)));
    }

    @Override
    public Remainder remainder(List<Table> tables) {
        throw cannotCutOver();
    }

    @Override
    public List<String> writers(List<Table> tables) {
        throw cannotCutOver();
    }

    private static ReplicationException cannotCutOver() {
        return ReplicationException.stop(new Problem(
                null,
                "topics have neither foreign keys nor counters to hand over, and cannot tell whether their source is still written",
                "cut over with a file that names the database itself"));
    }

    @Override
    public boolean isReplayed() {
        return true;
    }

    @Override
    public Snapshot snapshot(List<Table> tables, int readers) {
        Map<String, Place> places = new TreeMap<>();
        for (Table table : tables) {
            Topic topic = catalog.topicOf(table);
            places.put(topic.name(), scope.replayOf(topic, Shape.of(table), catalog.beginReplay(topic.name())));
        }
        return new Replay(new Offsets(places));
    }

    @Override
    public @Nullable Row fetch(Table table, Row identity) {
        if (scope.markers().areOfGoneRows(table.name())) {
            return null;
        }
        throw ReplicationException.stop(new Problem(
                table.name(),
                "a change in the topic has the marker of an unsent value, and either the copy lacks the row "
                        + table.describe(identity, table.key())
                        + " or an expression, a script or the target needs that value",
                "if the row is missing, put it into the copy as the database has it, and run again. Otherwise "
                        + Translation.LOG_WHOLE_ROWS));
    }

    @Override
    public boolean hasLog() {
        return true;
    }

    @Override
    public Log log(String id) {
        return new KafkaLog(scope, brokers, catalog, opener);
    }

    @Override
    public void close() {
        brokers.close();
    }
}
