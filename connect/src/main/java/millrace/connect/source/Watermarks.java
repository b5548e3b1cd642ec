package millrace.connect.source;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import millrace.api.data.Facts;
import org.apache.kafka.clients.producer.RecordMetadata;

/**
 * How far the connector has filled each topic. A task cannot ask the brokers, so only an offset that comes again shows that a topic has
 * lost its records. A partition's mark is stored each time that it has doubled, which costs few commits.
 */
final class Watermarks {
    private static final String SENT_TO = "sent to ";
    private static final String PARTITION = "partition";
    private static final String LOSSES = "losses";

    private final Offsets offsets;
    private final Map<String, Mark> marks = new HashMap<>();
    private final Set<String> unstored = new HashSet<>();

    private static final class Mark {
        final Map<Integer, Long> highest = new HashMap<>();
        long losses;
    }

    Watermarks(Offsets offsets) {
        this.offsets = offsets;
    }

    /** The name of the entry that says that a topic has had records. */
    static String entryOf(String topic) {
        return SENT_TO + topic;
    }

    /** Each partition's records come in the order in which they were sent. */
    synchronized void pass(RecordMetadata record) {
        Mark mark = markOf(record.topic());
        Long former = mark.highest.put(record.partition(), record.offset());
        if (former == null || Long.highestOneBit(former) < Long.highestOneBit(record.offset())) {
            unstored.add(record.topic());
        } else if (record.offset() <= former) {
            mark.highest.keySet().retainAll(Set.of(record.partition()));
            mark.losses++;
            unstored.add(record.topic());
        }
    }

    /** Changes whenever the topic is found to have lost its records. */
    synchronized String incarnationOf(String topic) {
        long losses = markOf(topic).losses;
        return losses == 0 ? topic : topic + "#" + losses;
    }

    /** By their topics, the entries that are due. */
    synchronized Map<String, String> takeUnstored() {
        Map<String, String> entries = new HashMap<>();
        for (String topic : unstored) {
            Mark mark = markOf(topic);
            Facts facts = new Facts().put(LOSSES, mark.losses);
            mark.highest.forEach((partition, offset) -> facts.put(PARTITION + ":" + partition, offset));
            entries.put(topic, facts.toString());
        }
        unstored.clear();
        return entries;
    }

    private Mark markOf(String topic) {
        return marks.computeIfAbsent(topic, this::stored);
    }

    private Mark stored(String topic) {
        Facts facts = Facts.parse(offsets.entries().getOrDefault(entryOf(topic), ""));
        Mark mark = new Mark();
        mark.losses = facts.has(LOSSES) ? facts.number(LOSSES) : 0;
        facts.ofKind(PARTITION)
                .forEach((partition, offset) -> mark.highest.put(Integer.valueOf(partition), Long.valueOf(offset)));
        return mark;
    }
}
