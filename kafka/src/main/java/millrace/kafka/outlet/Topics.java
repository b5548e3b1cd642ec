package millrace.kafka.outlet;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.kafka.Cluster;
import millrace.kafka.Failures;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Finds and creates topics. */
final class Topics implements AutoCloseable {
    private static final int CONNECT_MILLIS = 10_000;

    private final Cluster cluster;
    private final Failures failures;
    private final Admin admin;

    /** A broker may not know yet of a topic that was just created. */
    private final Map<String, String> created = new ConcurrentHashMap<>();

    Topics(Cluster cluster) {
        this.cluster = cluster;
        this.failures = cluster.failures();
        Brokers.OPTIONS.forEach(this::number);
        this.admin = cluster.admin(Map.of("retry.backoff.ms", "10"));
    }

    String clusterId() {
        return failures.await(admin.describeCluster(new DescribeClusterOptions().timeoutMs(CONNECT_MILLIS))
                .clusterId());
    }

    Optional<Integer> number(String option) {
        return cluster.option(option).map(text -> {
            if (!text.matches("[1-9]\\d{0,3}")) {
                throw ReplicationException.stop(new Problem(
                        null, "the option " + option + " of " + cluster + " is no number from 1 to 9999", "mend it"));
            }
            return Integer.valueOf(text);
        });
    }

    Map<String, String> ids(Set<String> names) {
        Map<String, String> ids = new HashMap<>(created);
        describe(names).forEach(topic -> ids.put(topic.name(), topic.topicId().toString()));
        ids.keySet().retainAll(names);
        return ids;
    }

    /** Those that exist. */
    List<TopicDescription> describe(Set<String> names) {
        List<TopicDescription> found = new ArrayList<>();
        for (KafkaFuture<TopicDescription> topic :
                admin.describeTopics(names).topicNameValues().values()) {
            unless(UnknownTopicOrPartitionException.class, topic).ifPresent(found::add);
        }
        return found;
    }

    /** Leaves one that exists as it is. */
    void create(String name, int partitions, Map<String, String> settings) {
        NewTopic topic = new NewTopic(
                        name, Optional.of(partitions), number("replicas").map(Integer::shortValue))
                .configs(settings);
        unless(TopicExistsException.class, admin.createTopics(List.of(topic)).topicId(name))
                .ifPresent(id -> created.put(name, id.toString()));
    }

    boolean isNew(String name) {
        return created.containsKey(name);
    }

    String setting(String topic, String name) {
        ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        return requireNonNull(
                        failures.await(admin.describeConfigs(List.of(resource)).all())
                                .get(resource))
                .get(name)
                .value();
    }

    /** The offset after the last record, or for those that are committed, the first of any open transaction. */
    long end(TopicPartition partition, IsolationLevel of) {
        return offset(partition, OffsetSpec.latest(), of);
    }

    long start(TopicPartition partition) {
        return offset(partition, OffsetSpec.earliest(), IsolationLevel.READ_UNCOMMITTED);
    }

    private long offset(TopicPartition partition, OffsetSpec which, IsolationLevel of) {
        return failures.await(admin.listOffsets(Map.of(partition, which), new ListOffsetsOptions(of))
                        .partitionResult(partition))
                .offset();
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }

    private <T> Optional<T> unless(Class<? extends KafkaException> expected, KafkaFuture<T> answer) {
        return failures.await(answer.toCompletionStage()
                .thenApply(Optional::of)
                .exceptionallyCompose(failure -> expected.isInstance(failure.getCause())
                        ? CompletableFuture.completedFuture(Optional.empty())
                        : CompletableFuture.failedFuture(failure))
                .toCompletableFuture());
    }
}
