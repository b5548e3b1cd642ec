package millrace.kafka.source;

import java.util.Collections;
import java.util.List;
import java.util.Set;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.kafka.Cluster;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * What a source reads, and how: its address's own options, and the part that is left to it where several share a topic.
 *
 * @param part null if it reads every topic under the prefix
 */
record Scope(Cluster cluster, @Nullable Part part, Markers markers) {
    static final Set<String> OPTIONS = Set.of("start", "schema", "accept", "rename", "repeat");

    /** One topic's partition, or with {@link #NO_PARTITION} only its table. */
    record Part(String topic, int partition) {}

    static final int NO_PARTITION = -1;

    Scope {
        if (!cluster.option("start").orElse("oldest").equals("oldest")) {
            throw ReplicationException.stop(
                    new Problem(null, "the option `start` has one value", "write start=oldest, or leave it out"));
        }
    }

    boolean has(String topic) {
        return part == null || part.topic().equals(topic);
    }

    List<TopicPartition> partitionsOf(Topic topic) {
        return topic.partitions().stream()
                .filter(each -> part == null || part.partition() == each.partition())
                .toList();
    }

    /** Whether others may write to its tables, at other places of their topics. */
    boolean isShared() {
        return part != null;
    }

    /** Whether the user makes do with what the topics still hold. */
    boolean startsAtOldest() {
        return cluster.option("start").isPresent();
    }

    /** Where a topic is read from. Unless the user makes do, what it has lost is a gap. */
    List<Long> startOf(Topic topic) {
        return startsAtOldest()
                ? topic.starts()
                : Collections.nCopies(topic.ends().size(), 0L);
    }

    /** Where a load has a topic read from. */
    Place replayOf(Topic topic, Shape shape, int replay) {
        Place empty = shape.emptyAt();
        return empty != null && topic.gapAt(empty, topic.partitions()).isEmpty()
                ? Place.begun(topic.id(), replay, empty.offsets(), Moment.NEVER, empty.truncated())
                : Place.begun(topic.id(), replay, startOf(topic), Moment.NEVER, Moment.NEVER);
    }

    /** Whether the user has named a record in {@code accept}, {@code rename} or {@code repeat}. */
    boolean names(String option, Spot spot) {
        return List.of(cluster.option(option).orElse("").split(",")).contains(spot.toString());
    }
}
