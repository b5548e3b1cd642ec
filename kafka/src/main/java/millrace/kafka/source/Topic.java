package millrace.kafka.source;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import millrace.api.connector.Problem;
import millrace.api.data.TableName;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * A topic as the brokers have it now.
 *
 * @param starts its oldest offset in each partition
 * @param ends the offset after its last record in each, committed or not
 */
record Topic(String name, String id, List<Long> starts, List<Long> ends) {
    private static final String AFTER_A_GAP =
            "have its producer write every row anew, into a new topic of that name, and " + Problem.RELOAD
                    + ". To go on without the table, give it `skip: true`";

    static Problem gap(String cause) {
        return new Problem(null, cause, AFTER_A_GAP);
    }

    static Problem lost(TopicPartition partition, long offset) {
        return gap("the topic " + partition.topic() + " no longer has the offset " + offset + " of its partition "
                + partition.partition()
                + ", from which the copy has to go on. Retention has removed it, or the topic was cut short");
    }

    static Problem replaced(String name) {
        return gap("the topic " + name + " was deleted, or deleted and created again, so changes may be missing");
    }

    static Problem lacksItsStart(@Nullable TableName table, String name) {
        return new Problem(
                table,
                "the topic " + name + " has lost its oldest records, so it may not hold every row",
                "have its producer write every row anew. Once the topic holds all that you need, add start=oldest to the"
                        + " source's address");
    }

    boolean isTrimmed() {
        return starts.stream().anyMatch(start -> start > 0);
    }

    List<TopicPartition> partitions() {
        return IntStream.range(0, ends.size())
                .mapToObj(partition -> new TopicPartition(name, partition))
                .toList();
    }

    /** Why these partitions cannot be read on from a place, if so. */
    Optional<Problem> gapAt(Place place, List<TopicPartition> read) {
        if (!place.id().equals(id)) {
            return Optional.of(replaced(name));
        }
        return read.stream()
                .filter(each -> place.offset(each.partition()) < starts.get(each.partition())
                        || place.offset(each.partition()) > ends.get(each.partition()))
                .findFirst()
                .map(each -> lost(each, place.offset(each.partition())));
    }
}
