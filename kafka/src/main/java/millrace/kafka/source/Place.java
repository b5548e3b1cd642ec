package millrace.kafka.source;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * How far one topic has been read.
 *
 * @param id the topic's, which a new one of its name does not have
 * @param replay how often a load has had it read from its start
 * @param offsets the next to read, by partition
 * @param latest that of its newest row, or never if none has come since it was loaded or truncated
 * @param truncated that of its last truncation
 * @param begunNanos when this reading of it began, or 0 if that is not known
 * @param thinnedNanos when the reading last found records removed by {@link Compaction}, or 0
 * @param frontiers by partition, for a table with no key
 */
record Place(
        String id,
        int replay,
        List<Long> offsets,
        Moment latest,
        Moment truncated,
        long begunNanos,
        long thinnedNanos,
        Map<Integer, Frontier> frontiers) {
    /** For a reading that begins now. */
    static Place begun(String id, int replay, List<Long> offsets, Moment latest, Moment truncated) {
        return new Place(id, replay, offsets, latest, truncated, Moment.nowNanos(), 0, Map.of());
    }

    static Place parse(String text) {
        String[] parts = text.split("/", -1);
        return new Place(
                parts[1],
                Integer.parseInt(parts[2]),
                Stream.of(parts[0].split(",")).map(Long::valueOf).toList(),
                Moment.parse(parts[3]),
                Moment.parse(parts[4]),
                parts.length > 5 ? Long.parseLong(parts[5]) : 0,
                parts.length > 6 ? Long.parseLong(parts[6]) : 0,
                Stream.of(parts)
                        .skip(7)
                        .map(part -> part.split("@", 2))
                        .collect(toMap(pair -> Integer.valueOf(pair[0]), pair -> Frontier.parse(pair[1]))));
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

    /** The same reading, further on. */
    Place at(
            List<Long> next,
            Moment newest,
            Moment lastTruncation,
            long lastThinnedNanos,
            Map<Integer, Frontier> reached) {
        return new Place(id, replay, next, newest, lastTruncation, begunNanos, lastThinnedNanos, reached);
    }

    /** Where to go on, for a table that was loaded at {@code since}. */
    Place orReplayOf(Place since) {
        return since.replay > replay ? since : this;
    }

    @Override
    public String toString() {
        String tail = new TreeMap<>(frontiers)
                .entrySet().stream()
                        .map(each -> "/" + each.getKey() + "@" + each.getValue())
                        .collect(joining());
        return offsets.stream().map(String::valueOf).collect(joining(",")) + "/" + id + "/" + replay + "/" + latest
                + "/" + truncated
                + (begunNanos == 0 && thinnedNanos == 0 && tail.isEmpty()
                        ? ""
                        : "/" + begunNanos + "/" + thinnedNanos + tail);
    }
}
