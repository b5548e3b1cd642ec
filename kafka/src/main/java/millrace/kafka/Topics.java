package millrace.kafka;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import millrace.api.connector.ReplicationException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.CreateTopicsResult;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** The requests about a cluster's topics. Any thread may call it. */
public final class Topics implements AutoCloseable {
    /** For how long a broker may not know of a topic that was created. */
    public static final Duration SPREADING = Duration.ofSeconds(5);

    private static final int CONNECT_MILLIS = 10_000;
    private static final int FIRST_TRY_MILLIS = 2_000;
    private static final int LAST_TRY_MILLIS = 16_000;

    private final Failures failures;
    private final Admin admin;
    private final String identity;

    /** Connects, with these defaults for the client's settings. */
    public Topics(Cluster cluster, Map<String, String> defaults) {
        this.failures = cluster.failures();
        this.admin = cluster.admin(defaults);
        try {
            this.identity = cluster.identity(
                    failures.await(admin.describeCluster(new DescribeClusterOptions().timeoutMs(CONNECT_MILLIS))
                            .clusterId()));
        } catch (ReplicationException e) {
            close();
            throw e;
        }
    }

    /** Names the cluster and the prefix. */
    public String identity() {
        return identity;
    }

    /** In order. The brokers leave out those that the user may not describe. */
    public List<String> startingWith(String start) {
        return failures.await(admin.listTopics().names()).stream()
                .filter(name -> name.startsWith(start))
                .sorted()
                .toList();
    }

    /** Those that exist. */
    public List<TopicDescription> describe(Collection<String> names) {
        List<TopicDescription> found = new ArrayList<>();
        admin.describeTopics(names)
                .topicNameValues()
                .forEach((name, topic) -> unless(
                                UnknownTopicOrPartitionException.class, topic, failures.needing("Describe", name))
                        .ifPresent(found::add));
        return found;
    }

    /** By name, for those that exist. */
    public Map<String, String> ids(Collection<String> names) {
        return describe(names).stream()
                .collect(Collectors.toMap(
                        TopicDescription::name, topic -> topic.topicId().toString()));
    }

    public static List<TopicPartition> partitionsOf(TopicDescription topic) {
        return IntStream.range(0, topic.partitions().size())
                .mapToObj(partition -> new TopicPartition(topic.name(), partition))
                .toList();
    }

    /** Returns its id, or nothing if it exists already. */
    public Optional<String> create(NewTopic topic) {
        CreateTopicsResult result = admin.createTopics(List.of(topic));
        Failures creating = failures.needing("Create", topic.name());
        return unless(TopicExistsException.class, result.all().thenApply(nothing -> topic.name()), creating)
                .map(name -> unless(TopicAuthorizationException.class, result.topicId(name), creating)
                        .map(Uuid::toString)
                        .orElseGet(() -> awaitId(name)));
    }

    /** The answer to a creation has the id only for a user who may see the topic's settings. */
    private String awaitId(String name) {
        for (long began = System.nanoTime();
                System.nanoTime() - began < SPREADING.toNanos();
                LockSupport.parkNanos(SPREADING.toNanos() / 500)) {
            String id = ids(List.of(name)).get(name);
            if (id != null) {
                return id;
            }
        }
        throw ReplicationException.retry("the brokers do not know the new topic " + name + " yet");
    }

    /** Empty if the user may not see them. */
    public Optional<Config> settings(String topic) {
        ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        return unless(
                TopicAuthorizationException.class,
                requireNonNull(admin.describeConfigs(List.of(resource)).values().get(resource)),
                failures);
    }

    public Map<TopicPartition, Long> starts(Collection<TopicPartition> partitions) {
        return offsets(partitions, OffsetSpec.earliest(), IsolationLevel.READ_UNCOMMITTED);
    }

    /** The offset after each one's last record, or for those that are committed, the first of any open transaction. */
    public Map<TopicPartition, Long> ends(Collection<TopicPartition> partitions, IsolationLevel of) {
        return offsets(partitions, OffsetSpec.latest(), of);
    }

    public long start(TopicPartition partition) {
        return requireNonNull(starts(List.of(partition)).get(partition));
    }

    public long end(TopicPartition partition, IsolationLevel of) {
        return requireNonNull(ends(List.of(partition), of).get(partition));
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }

    /** A request for a leader that has died waits out its whole time, and only a new one looks for the next leader. */
    private Map<TopicPartition, Long> offsets(
            Collection<TopicPartition> partitions, OffsetSpec which, IsolationLevel level) {
        Map<TopicPartition, OffsetSpec> asked =
                partitions.stream().collect(Collectors.toMap(each -> each, each -> which));
        for (int millis = FIRST_TRY_MILLIS; !asked.isEmpty(); millis *= 2) {
            try {
                return failures
                        .await(admin.listOffsets(asked, new ListOffsetsOptions(level).timeoutMs(millis))
                                .all())
                        .entrySet()
                        .stream()
                        .collect(Collectors.toMap(
                                Map.Entry::getKey, found -> found.getValue().offset()));
            } catch (ReplicationException e) {
                if (e.kind() != ReplicationException.Kind.TRANSIENT || millis >= LAST_TRY_MILLIS) {
                    throw e;
                }
            }
        }
        return Map.of();
    }

    private static <T> Optional<T> unless(
            Class<? extends KafkaException> expected, KafkaFuture<T> answer, Failures failures) {
        return failures.await(answer.toCompletionStage()
                .thenApply(Optional::of)
                .exceptionallyCompose(failure -> expected.isInstance(failure.getCause())
                        ? CompletableFuture.completedFuture(Optional.empty())
                        : CompletableFuture.failedFuture(failure))
                .toCompletableFuture());
    }
}
