package millrace.kafka.target;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import millrace.api.connector.Problem;
import millrace.api.data.Reference;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.target.Destination;
import millrace.api.target.Inspection;
import millrace.api.target.Mapping;
import millrace.kafka.envelope.Provenance;
import millrace.kafka.outlet.Outlet;

/** Gives each table its topic, and finds what a topic cannot do for it. */
final class Placement {
    private static final int LONGEST_TOPIC = 249;

    private Placement() {}

    static Inspection of(List<Mapping> mappings, Provenance provenance, Outlet outlet) {
        Map<String, String> incarnations = outlet.incarnations(mappings.stream()
                .map(mapping -> provenance.topicOf(mapping).dotted())
                .filter(topic -> topic.length() <= LONGEST_TOPIC)
                .collect(Collectors.toSet()));
        Map<String, String> holders = holdersOf(
                new State(outlet.state())
                        .newAmong(mappings.stream()
                                .map(mapping -> provenance.topicOf(mapping).dotted())),
                outlet);
        List<Destination> destinations = new ArrayList<>();
        List<Problem> problems = new ArrayList<>();
        Map<String, Table> taken = new HashMap<>();
        for (Mapping mapping : mappings) {
            Table table = mapping.table();
            TableName topic = provenance.topicOf(mapping);
            BiConsumer<String, String> refuse =
                    (cause, remedy) -> problems.add(new Problem(table.name(), cause, remedy));
            // Kafka takes names for equal that differ only by dots and underscores.
            Table other = taken.putIfAbsent(topic.dotted().replace('.', '_'), table);
            if (other != null) {
                refuse.accept("its topic " + topic + " would also be that of " + other, "name another with `as`");
            } else if (holders.containsKey(topic.dotted())) {
                refuse.accept(
                        "its topic " + topic + " belongs to the replication whose state is in "
                                + holders.get(topic.dotted()),
                        "use another prefix, name another topic with `as`, or `millrace drop` that replication");
            } else if (topic.dotted().length() > LONGEST_TOPIC) {
                refuse.accept(
                        "its topic's name would have more than " + LONGEST_TOPIC + " characters",
                        "name another with `as`");
            }
            checkOptions(mapping, refuse);
            destinations.add(new Destination(
                    mapping,
                    topic,
                    incarnations.getOrDefault(topic.dotted(), ""),
                    mapping.key().isEmpty() ? table.key() : mapping.key(),
                    List.of(),
                    Set.of(),
                    Set.of()));
        }
        return new Inspection(destinations, problems);
    }

    /** For those of the topics that another replication has, where its state is. Each one's reloads would truncate the other's rows. */
    static Map<String, String> holdersOf(Set<String> topics, Outlet outlet) {
        Map<String, String> holders = new HashMap<>();
        if (!topics.isEmpty()) {
            outlet.neighbours(topics)
                    .forEach((place, entries) -> new State(entries)
                            .topics().stream().filter(topics::contains).forEach(topic -> holders.put(topic, place)));
        }
        return holders;
    }

    private static void checkOptions(Mapping mapping, BiConsumer<String, String> refuse) {
        Table table = mapping.table();
        if (!table.kind().isCopy()) {
            refuse.accept(
                    "a topic has every change already, and cannot be a history or an aggregate", "take its `kind` out");
        }
        for (Reference reference : table.references()) {
            refuse.accept(
                    "the source does not log what its foreign key to " + reference.parent()
                            + " does to its rows, and a topic has no rows to work that out from",
                    "leave the table out, drop the key's ON DELETE and ON UPDATE actions, or copy the tables to PostgreSQL and publish those");
        }
        if (mapping.quarantines()) {
            refuse.accept("Kafka has no quarantine", "take `on-error: quarantine` out");
        }
        mapping.types().forEach((column, type) -> {
            if (!type.equalsIgnoreCase("text")) {
                refuse.accept(
                        "`types` gives " + column + " the type " + type + ", and in a topic it can give only text",
                        "write `text`, or take it out");
            }
        });
        if (IntStream.range(0, table.columns().size())
                        .mapToObj(mapping::nameOf)
                        .distinct()
                        .count()
                < table.columns().size()) {
            refuse.accept("two of its fields would have one name", "mend `rename`");
        }
    }
}
