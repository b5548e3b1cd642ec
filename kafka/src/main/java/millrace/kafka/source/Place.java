package millrace.kafka.source;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * How far one topic has been read.
 *
 * @param id the topic's, which a new one of its name does not have
 * @param replay how often a load has had it read from its start
 * @param offsets the next to read, by partition
 * @param latestNanos when its newest row was produced, or 0 if none has come since it was loaded or truncated
 * @param truncatedNanos when its last truncation was produced, or 0
 */
record Place(String id, int replay, List<Long> offsets, long latestNanos, long truncatedNanos) {
    /** For a copy that may hold rows, of which nothing is known. */
    static final long SOME_TIME = 1;

    static Place parse(String text) {
        String[] parts = text.split("/", -1);
        return new Place(
                parts[1],
                Integer.parseInt(parts[2]),
                Stream.of(parts[0].split(",")).map(Long::valueOf).toList(),
                Long.parseLong(parts[3]),
                Long.parseLong(parts[4]));
    }

    /** A partition that is new is read from its start. */
    long offset(int partition) {
        return partition < offsets.size() ? offsets.get(partition) : 0;
    }

    boolean covers(Place other) {
        return (other.replay > 0 && replay != other.replay)
                ? replay > other.replay
                : IntStream.range(0, other.offsets.size()).allMatch(each -> offset(each) >= other.offset(each));
    }

    /** Where to go on, for a table that was loaded at {@code since}. */
    Place orReplayOf(Place since) {
        return since.replay > replay ? since : this;
    }

    @Override
    public String toString() {
        return offsets.stream().map(String::valueOf).collect(joining(",")) + "/" + id + "/" + replay + "/" + latestNanos
                + "/" + truncatedNanos;
    }
}
