package millrace.kafka.source;

import static java.util.stream.Collectors.joining;

import java.util.Map;
import java.util.TreeMap;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Position;
import org.jspecify.annotations.Nullable;

/** A place in each topic that is followed. It says nothing of any other. */
record Offsets(Map<String, Place> topics) implements Position {
    /** Where a change is said to end, since no snapshot holds any. */
    static final Position BEYOND = other -> true;

    private static final String NONE = "no topics";

    static Offsets parse(String stored) {
        Map<String, Place> topics = new TreeMap<>();
        try {
            for (String topic : stored.equals(NONE) ? new String[0] : stored.split(" ")) {
                String[] pair = topic.split("=", 2);
                topics.put(pair[0], Place.parse(pair[1]));
            }
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw ReplicationException.stop(Problem.ofOtherSource("Kafka"));
        }
        return new Offsets(topics);
    }

    @Override
    public boolean covers(Position other) {
        return other instanceof Offsets theirs
                && theirs.topics.entrySet().stream().allMatch(topic -> {
                    Place ours = topics.get(topic.getKey());
                    return ours == null ? topic.getValue().replay() == 0 : ours.covers(topic.getValue());
                });
    }

    /** A snapshot has no place for a table that takes changes and no load, which goes on from what is applied. */
    @Nullable
    Place placeOr(Offsets applied, String topic) {
        return topics.getOrDefault(topic, applied.topics.get(topic));
    }

    /** Sums, since there may be thousands of topics. */
    @Override
    public String brief() {
        long sum = topics.values().stream()
                .flatMap(place -> place.offsets().stream())
                .mapToLong(Long::longValue)
                .sum();
        return topics.isEmpty()
                ? NONE
                : "offset " + sum + (topics.size() == 1 ? " of 1 topic" : " over " + topics.size() + " topics");
    }

    @Override
    public String toString() {
        return topics.isEmpty()
                ? NONE
                : new TreeMap<>(topics)
                        .entrySet().stream().map(Object::toString).collect(joining(" "));
    }
}
