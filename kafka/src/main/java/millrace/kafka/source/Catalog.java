package millrace.kafka.source;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import millrace.api.connector.Problem;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.source.Past;
import millrace.api.source.Survey;
import millrace.api.source.TableFilter;
import millrace.kafka.source.envelope.Envelope;
import org.jspecify.annotations.Nullable;

/**
 * The topics as tables. One that has a copy keeps its stored shape until all records of that shape are applied and a stream has met
 * another. Any thread may call it.
 */
final class Catalog {
    private final Scope scope;
    private final Brokers brokers;
    private final Discovery discovery;

    /** All by topic. */
    private final Map<String, Shape> shapes = new TreeMap<>();

    /** Those in which tables start over, where their oldest rows lack a column. */
    private final Map<String, Shape> keptShapes = new HashMap<>();

    private final Map<String, Shape> expected = new HashMap<>();
    private final Map<String, Place> loadedAt = new HashMap<>();
    private final Map<String, Integer> replays = new HashMap<>();
    private final Map<String, Topic> topics = new HashMap<>();
    private volatile Offsets applied = new Offsets(Map.of());

    Catalog(Scope scope, Brokers brokers) {
        this.scope = scope;
        this.brokers = brokers;
        this.discovery = new Discovery(scope, brokers);
    }

    synchronized void recall(List<Past> pasts, List<Past> kept, @Nullable Offsets position) {
        keptShapes.clear();
        kept.stream()
                .flatMap(past -> Shape.parse(past.shape()).stream())
                .forEach(shape -> keptShapes.merge(shape.subject().topic(), shape, Shape::orLater));
        shapes.clear();
        loadedAt.clear();
        applied = position == null ? new Offsets(Map.of()) : position;
        applied.topics().forEach(this::count);
        for (Past past : position == null ? List.<Past>of() : pasts) {
            Shape.parse(past.shape()).ifPresent(shape -> recall(shape, (Offsets) past.since()));
        }
    }

    private void recall(Shape stored, @Nullable Offsets since) {
        String topic = stored.subject().topic();
        Place loaded = since == null ? null : since.placeOr(applied, topic);
        if (loaded != null) {
            loadedAt.merge(topic, loaded, Place::orReplayOf);
            count(topic, loaded);
        }
        Shape next = expected.get(topic);
        boolean due = next != null
                && next.era().number() == stored.era().number() + 1
                && placeOf(topic)
                        .filter(place -> place.offset(next.era().partition())
                                >= next.era().offset())
                        .isPresent();
        shapes.merge(topic, due ? requireNonNull(next) : stored, Shape::orLater);
    }

    private void count(String topic, Place place) {
        replays.merge(topic, place.replay(), Math::max);
    }

    /** Empty for a table that is to be loaded. */
    private Optional<Place> placeOf(String topic) {
        return Optional.ofNullable(loadedAt.get(topic))
                .map(loaded -> applied.topics().getOrDefault(topic, loaded).orReplayOf(loaded));
    }

    synchronized void expect(Shape next) {
        expected.put(next.subject().topic(), next);
    }

    void reach(Offsets durable) {
        applied = durable;
    }

    /** As the last survey found it. */
    synchronized Topic topicOf(Table table) {
        return requireNonNull(topics.get(Shape.of(table).subject().topic()));
    }

    synchronized int replayOf(String topic) {
        return replays.getOrDefault(topic, 0);
    }

    /** No stream will reach a replay of any other. */
    synchronized void followOnly(Set<String> followed) {
        replays.keySet().retainAll(followed);
    }

    synchronized int beginReplay(String topic) {
        expected.remove(topic);
        return replays.merge(topic, 1, Integer::sum);
    }

    synchronized Survey survey(TableFilter wanted) {
        // A place that is read after the brokers were asked could seem to lie beyond their ends.
        Map<String, Optional<Place>> places = new HashMap<>();
        shapes.keySet().forEach(topic -> places.put(topic, placeOf(topic)));
        List<String> names = brokers.names();
        // The list leaves out a topic that the user may not describe, and only a request by name tells that from a
        // deleted one.
        Stream<String> followed = shapes.values().stream()
                .map(Shape::subject)
                .filter(subject -> wanted.wants(subject.table(), subject.inDefaultSchema()))
                .map(Shape.Subject::topic);
        Map<String, Topic> present = brokers.describe(Stream.concat(names.stream(), followed)
                .filter(scope::has)
                .distinct()
                .toList());
        topics.putAll(present);
        present.values().forEach(this::forgetIfReplaced);
        Map<String, Discovery.Finding> found = new TreeMap<>(discovery.of(present.values().stream()
                .filter(topic -> !shapes.containsKey(topic.name()))
                .toList()));
        String defaultSchema = shapes.values().stream()
                .map(Shape::subject)
                .filter(Shape.Subject::inDefaultSchema)
                .map(subject -> subject.table().schema())
                .findAny()
                .orElseGet(() -> discovery.defaultSchema(found.values(), names));
        Survey survey = new Survey(defaultSchema, new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        Map<String, Shape> all = new TreeMap<>(shapes);
        found.forEach((topic, finding) -> {
            boolean inDefault = finding.table().schema().equals(defaultSchema);
            Envelope row = finding.row();
            if (row != null) {
                Shape first = Shape.first(
                        new Shape.Subject(topic, finding.table(), inDefault, finding.connector()), row.layout());
                Shape kept = keptShapes.get(topic);
                all.put(topic, kept != null && kept.hasGrownFrom(first, finding.nanos()) ? kept : first);
            } else if (wanted.wants(finding.table(), inDefault)) {
                survey.captureProblems().add(requireNonNull(finding.problem()));
            }
        });
        Set<TableName> taken = new HashSet<>();
        all.forEach((topic, shape) -> {
            if (wanted.wants(shape.subject().table(), shape.subject().inDefaultSchema())) {
                add(survey, taken, shape, present.get(topic), places.getOrDefault(topic, Optional.empty()));
            }
        });
        // A first load would leave such a table out without a word.
        if (shapes.isEmpty() && !scope.startsAtOldest()) {
            for (Topic topic : present.values()) {
                TableName name = Discovery.nameOf(topic.name());
                if (discovery.isExpired(topic)
                        && wanted.wants(name, name.schema().equals(defaultSchema))) {
                    survey.loadProblems().add(Topic.lacksItsStart(null, topic.name()));
                }
            }
        }
        survey.tables().sort(Comparator.comparing(Table::name));
        return survey;
    }

    /** A table that is to be loaded takes no shape from an earlier topic of its name. */
    private void forgetIfReplaced(Topic topic) {
        Place place = applied.topics().get(topic.name());
        if (place != null && !place.id().equals(topic.id()) && !loadedAt.containsKey(topic.name())) {
            shapes.remove(topic.name());
        }
    }

    /** A problem that names no table stops the run, where one that does would only set its table aside. */
    private void add(Survey survey, Set<TableName> taken, Shape shape, @Nullable Topic topic, Optional<Place> place) {
        TableName name = shape.subject().table();
        if (topic == null) {
            survey.captureProblems().add(Topic.replaced(shape.subject().topic()));
            return;
        }
        if (!taken.add(name)) {
            survey.captureProblems()
                    .add(new Problem(
                            null,
                            "the topic " + topic.name() + " holds the table " + name + ", and so does another",
                            "name a longer topic prefix in the address, which only one of them has"));
            return;
        }
        place.flatMap(from -> topic.gapAt(from, scope.partitionsOf(topic))).ifPresent(survey.captureProblems()::add);
        if (topic.gapAt(scope.replayOf(topic, shape, 0), topic.partitions()).isPresent()) {
            survey.loadProblems().add(Topic.lacksItsStart(name, topic.name()));
        }
        survey.tables().add(shape.table(topic.ends().size()));
    }
}
