package millrace.kafka.source;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import millrace.api.connector.Problem;
import millrace.api.data.TableName;
import millrace.kafka.source.envelope.Envelope;
import millrace.kafka.source.envelope.EnvelopeReader;
import millrace.kafka.source.envelope.Unreadable;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Finds out what a topic that has no copy holds, from its oldest row. */
final class Discovery {
    private static final Map<String, String> DEFAULT_SCHEMAS = Map.of("postgresql", "public", "sqlserver", "dbo");

    private final Scope scope;
    private final Brokers brokers;

    /** By topic id. */
    private final Map<String, Finding> findings = new HashMap<>();

    /** How each topic stood when it was last found to have no row. */
    private final Map<String, Topic> rowless = new HashMap<>();

    /**
     * With neither a row nor a problem, it is a topic of something else than a table.
     *
     * @param table for a topic that cannot be read, as its name suggests
     */
    record Finding(
            TableName table,
            String connector,
            long nanos,
            @Nullable Envelope row,
            @Nullable Problem problem) {}

    Discovery(Scope scope, Brokers brokers) {
        this.scope = scope;
        this.brokers = brokers;
    }

    /** By name, those that hold a table or have a problem. */
    Map<String, Finding> of(Collection<Topic> topics) {
        Map<String, Topic> unknown = topics.stream()
                .filter(topic -> !findings.containsKey(topic.id()) && !topic.equals(rowless.get(topic.name())))
                .collect(Collectors.toMap(Topic::name, topic -> topic));
        Map<TopicPartition, Long> starts = new HashMap<>();
        unknown.values()
                .forEach(topic -> topic.partitions()
                        .forEach(each -> starts.put(each, topic.starts().get(each.partition()))));
        Map<String, Finding> oldest = new HashMap<>();
        Map<TopicPartition, Long> reached = brokers.browse(starts, record -> {
            Optional<Finding> finding = judge(record);
            finding.ifPresent(found -> oldest.merge(
                    requireNonNull(unknown.get(record.topic())).id(),
                    found,
                    (one, other) -> one.nanos() <= other.nanos() ? one : other));
            return finding.isPresent();
        });
        findings.putAll(oldest);
        // A transaction that is open may yet bring a row, and has moved the ends already.
        unknown.values().stream()
                .filter(topic -> topic.partitions().stream()
                        .allMatch(each -> requireNonNull(reached.get(each))
                                >= topic.ends().get(each.partition())))
                .forEach(topic -> rowless.put(topic.name(), topic));
        Map<String, Finding> found = new HashMap<>();
        for (Topic topic : topics) {
            Finding finding = findings.get(topic.id());
            if (finding != null && (finding.row() != null || finding.problem() != null)) {
                found.put(topic.name(), finding);
            }
        }
        return found;
    }

    private Optional<Finding> judge(ConsumerRecord<byte[], byte[]> record) {
        byte[] value = record.value();
        if (value == null) {
            return Optional.empty();
        }
        TableName named = nameOf(record.topic());
        if (EnvelopeReader.isOfNoTable(value)) {
            return Optional.of(new Finding(named, "", Long.MAX_VALUE, null, null));
        }
        try {
            String connector = EnvelopeReader.connectorOf(value);
            Envelope envelope = new EnvelopeReader(connector).read(record.key(), value);
            Envelope.Origin origin = envelope.origin();
            return origin == null || envelope.kind() == Envelope.Kind.TRUNCATE
                    ? Optional.empty()
                    : Optional.of(new Finding(origin.table(), connector, envelope.producedNanos(), envelope, null));
        } catch (Unreadable e) {
            return Optional.of(new Finding(named, "", 0, null, Spot.of(record).problem(e)));
        }
    }

    /** Whether retention has left it no record to tell its table by. It was among those last asked {@link #of}. */
    boolean isExpired(Topic topic) {
        return !findings.containsKey(topic.id())
                && topic.isTrimmed()
                && !topic.name().equals(scope.cluster().topicPrefix() + ".transaction");
    }

    /** The table that a topic's name suggests. */
    static TableName nameOf(String topic) {
        List<String> parts = List.of(topic.split("\\.", -1));
        return new TableName(parts.get(parts.size() - 2), parts.get(parts.size() - 1));
    }

    /** The user's choice, or the engine's own, or else the only schema that the names of the topics show. */
    String defaultSchema(Collection<Finding> found, List<String> topics) {
        Set<String> schemas = topics.stream()
                .filter(topic ->
                        topic.indexOf('.', scope.cluster().topicPrefix().length() + 1) > 0)
                .map(topic -> nameOf(topic).schema())
                .collect(Collectors.toSet());
        List<Finding> tables =
                found.stream().filter(finding -> finding.row() != null).toList();
        return scope.cluster()
                .option("schema")
                .or(() -> tables.stream()
                        .map(finding -> DEFAULT_SCHEMAS.getOrDefault(finding.connector(), ""))
                        .filter(schema -> !schema.isEmpty())
                        .findFirst())
                .or(() -> tables.stream()
                        .filter(finding -> schemas.size() <= 1)
                        .map(finding -> finding.table().schema())
                        .findFirst())
                .orElse("public");
    }
}
