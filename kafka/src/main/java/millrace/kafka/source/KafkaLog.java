package millrace.kafka.source;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Bookmark;
import millrace.api.data.Position;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.source.ChangeStream;
import millrace.api.source.Evolution;
import millrace.api.source.Interest;
import millrace.api.source.Log;
import millrace.api.source.Past;
import millrace.api.source.Snapshot;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** The topics as one log. The cluster keeps nothing for a replication, so there is nothing to set up or to release. */
record KafkaLog(Scope scope, Brokers brokers, Catalog catalog, Records.Opener opener) implements Log {
    @Override
    public Position position(String stored) {
        return Offsets.parse(stored);
    }

    @Override
    public void recall(List<Past> pasts, List<Past> kept, @Nullable Position applied) {
        catalog.recall(pasts, kept, (Offsets) applied);
    }

    @Override
    public boolean lacksItsStart(Table table) {
        return catalog.topicOf(table).isTrimmed();
    }

    /** A survey finds the gaps, since only those of wanted tables count. */
    @Override
    public List<Problem> check(@Nullable Bookmark resume) {
        return resume == null || resume.origin().equals(brokers.topics().identity())
                ? List.of()
                : List.of(new Problem(
                        null,
                        "this is not the Kafka cluster and the topic prefix that the copy was made from",
                        "correct the source's address, or " + Problem.RELOAD_ALL));
    }

    @Override
    public Optional<Problem> awaited() {
        return brokers.names().isEmpty()
                ? Optional.of(
                        new Problem(
                                null,
                                scope.cluster() + " has no topic whose name starts with `"
                                        + scope.cluster().topicPrefix() + ".`",
                                "correct the prefix in the address, start the topics' producer, or grant the user Describe on them"))
                : Optional.empty();
    }

    /** The places that it gives new topics hold for tables that are not loaded: now at first, and later a topic's start. */
    @Override
    public Bookmark open(List<Table> tables, @Nullable Bookmark resume) {
        Problem.stopAtAny(check(resume));
        Map<String, Place> before =
                resume == null ? Map.of() : Offsets.parse(resume.position()).topics();
        Map<String, Place> places = new TreeMap<>();
        for (Table table : tables) {
            Topic topic = catalog.topicOf(table);
            List<Long> offsets = resume == null && !scope.startsAtOldest() && !scope.isShared()
                    ? topic.ends()
                    : scope.startOf(topic);
            places.put(
                    topic.name(),
                    before.getOrDefault(
                            topic.name(), Place.begun(topic.id(), 0, offsets, Moment.SOME_TIME, Moment.NEVER)));
        }
        catalog.followOnly(places.keySet());
        return new Bookmark(brokers.topics().identity(), new Offsets(places).toString());
    }

    @Override
    public List<Evolution> evolve(
            List<Table> tables, Map<TableName, Past> pasts, @Nullable Position applied, boolean doubt) {
        List<Evolution> evolutions = new ArrayList<>();
        for (Table table : tables) {
            Past past = pasts.get(table.name());
            if (past != null) {
                Shape now = Shape.of(table);
                Shape then = Shape.parse(past.shape()).orElse(now);
                Evolution evolution = now.since(then, table, scope.isShared());
                evolutions.add(
                        then.subject().topic().equals(now.subject().topic())
                                ? evolution
                                : evolution.losing("it comes from another topic"));
            }
        }
        return evolutions;
    }

    @Override
    public ChangeStream follow(Position from, Map<Table, Interest> tables) {
        Map<Table, Place> places = new HashMap<>();
        tables.forEach((table, interest) -> {
            String topic = catalog.topicOf(table).name();
            Place since = requireNonNull(((Offsets) interest.since()).placeOr((Offsets) from, topic));
            if (since.replay() > 0 && since.replay() < catalog.replayOf(topic)) {
                throw ReplicationException.stop(Problem.loadedInPart(table.name()));
            }
            places.put(
                    table, ((Offsets) from).topics().getOrDefault(topic, since).orReplayOf(since));
        });
        Predicate<Table> keyless = table -> table.key().isEmpty()
                && requireNonNull(tables.get(table)).keys().isEmpty();
        return new KafkaStream(catalog, brokers, scope, opener, (Offsets) from, places, keyless);
    }

    @Override
    public ChangeStream branch(Snapshot snapshot, Map<Table, Interest> tables) {
        return follow(snapshot.position(), tables);
    }

    /** It lies beyond any transaction that is open, since one whose commit is under way still looks open. */
    @Override
    public Position end() {
        Map<String, Place> places = new TreeMap<>();
        for (Topic topic : brokers.describe(
                        brokers.names().stream().filter(scope::has).toList())
                .values()) {
            List<Long> ends = new ArrayList<>(Collections.nCopies(topic.ends().size(), 0L));
            for (TopicPartition partition : scope.partitionsOf(topic)) {
                ends.set(partition.partition(), topic.ends().get(partition.partition()));
            }
            places.put(
                    topic.name(),
                    new Place(
                            topic.id(),
                            catalog.replayOf(topic.name()),
                            ends,
                            Moment.NEVER,
                            Moment.NEVER,
                            0,
                            0,
                            Map.of()));
        }
        return new Offsets(places);
    }

    /** Offsets count records and not bytes, so it only says whether any are unread. */
    @Override
    public Backlog backlog(@Nullable Position applied) {
        return new Backlog(
                0,
                applied == null || applied.covers(end()) ? 0 : 1,
                Instant.now(),
                "for as long as each topic's retention says, whether or not it is applied");
    }

    @Override
    public boolean release() {
        return true;
    }
}
