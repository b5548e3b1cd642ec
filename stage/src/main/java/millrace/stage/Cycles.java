package millrace.stage;

import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Commit;
import millrace.api.data.Event;
import millrace.api.data.Ibmsnap;
import millrace.api.data.Micros;
import millrace.api.data.Sequence;
import millrace.api.data.Table;
import millrace.api.source.Interest;
import millrace.sql.Link;
import millrace.sql.Sql;
import millrace.sql.history.Description;
import millrace.sql.history.Era;
import millrace.sql.history.Feed;
import millrace.sql.history.HistorySql;
import millrace.sql.history.StageTables;
import org.jspecify.annotations.Nullable;

/** Looks at a stage again and again, and gives all that is new each time. One thread uses it, on a connection of its own. */
final class Cycles {
    private final Link link;
    private final String subscriber;
    private final Map<Table, Interest> interests;
    private final @Nullable Synchpoints limit;
    private final Consumer<Event> events;
    private final List<FeedReader> readers = new ArrayList<>();
    private final Map<String, Description> descriptions = new HashMap<>();
    private @Nullable HistorySql unitsOfWork;
    private Synchpoints position;
    private boolean behind;
    private int quota = Delivery.LARGEST_QUOTA;

    /** Groups take turns, so that a busy one starves no other. */
    private int turn;

    /** The register's synchpoints at the last look. Null before the first. */
    private @Nullable Map<String, Sequence> seen;

    Cycles(
            Link link,
            String subscriber,
            Map<Table, Interest> interests,
            Synchpoints from,
            @Nullable Synchpoints limit,
            Consumer<Event> events) {
        this.limit = limit;
        this.link = link;
        this.subscriber = subscriber;
        this.interests = interests;
        this.position = from;
        this.events = events;
    }

    /** Whether the last look left something for the next. */
    boolean isBehind() {
        return behind;
    }

    /** Gives some of what is new, and returns whether it may have given anything. */
    boolean next() {
        for (FeedReader reader : readers) {
            if (!reader.era.until().isAfter(position.of(reader.group))) {
                throw ReplicationException.changed(reader.table.name());
            }
        }
        if (!behind && seen != null && seen.equals(link.transact("read the register", this::synchpoints))) {
            return false;
        }
        return link.transact("read the changes", () -> {
            Listing listing = new Listing(link, subscriber, descriptions);
            if (seen == null) {
                findTables(listing);
            }
            link.dialect.control().followIndexes(link.connection);
            Map<String, Map<FeedReader, Feed>> changed = changed(listing);
            Synchpoints heads = headsIn(listing);
            List<String> waiting = heads.groups().keySet().stream()
                    .filter(group -> heads.of(group).isAfter(position.of(group)))
                    .sorted()
                    .toList();
            if (!waiting.isEmpty()) {
                String group = waiting.get(Math.floorMod(turn++, waiting.size()));
                Delivery delivery = new Delivery(
                        link, group, changed.getOrDefault(group, Map.of()), unitsOfWork, position, quota, events);
                position = delivery.run(heads.of(group));
                quota = delivery.quota();
            } else if (seen == null) {
                events.accept(new Commit(position, Micros.now()));
            }
            behind = !position.covers(heads);
            seen = listing.feeds.stream().collect(Collectors.toMap(Feed::id, Feed::synchpoint));
            return true;
        });
    }

    /** No further than the limit, or than the end of an era that is being read. */
    private Synchpoints headsIn(Listing listing) {
        Map<String, Sequence> heads = new HashMap<>(listing.heads().groups());
        heads.replaceAll((group, head) -> limit == null ? head : head.min(limit.of(group)));
        readers.forEach(reader -> heads.computeIfPresent(reader.group, (group, head) -> head.min(reader.era.until())));
        return new Synchpoints(heads);
    }

    private Map<String, Sequence> synchpoints() throws SQLException {
        Map<String, Sequence> synchpoints = new HashMap<>();
        Sql.each(
                link.connection,
                "SELECT feed_id, synchpoint FROM " + new StageTables(link.dialect).register,
                row -> synchpoints.put(row.getString(1), StageTables.sequence(row, "synchpoint")));
        return synchpoints;
    }

    private void findTables(Listing listing) throws SQLException {
        Map<Table, Feed> feeds = new HashMap<>();
        Map<String, Era> eras = new HashMap<>();
        interests.forEach((table, interest) -> {
            boolean isFormer = interest.lineage().equals(FeedReader.OF_AN_ERA);
            Feed feed =
                    isFormer ? listing.feed(Shape.of(table).feed()) : listing.unchanged(table.name(), Shape.of(table));
            if (feed == null) {
                throw ReplicationException.changed(table.name());
            }
            feeds.put(table, feed);
            eras.put(feed.id(), eraToRead(table, interest, feed));
        });
        Function<Feed, Era> eraOf = feed -> requireNonNull(eras.get(feed.id()));
        Map<String, HistorySql> stored = Stored.of(link, List.copyOf(feeds.values()), eraOf);
        feeds.forEach((table, feed) -> readers.add(new FeedReader(
                link,
                table,
                requireNonNull(interests.get(table)),
                feed,
                listing.shapeOf(feed),
                eraOf.apply(feed),
                requireNonNull(stored.get(feed.id())))));
        if (readers.stream().anyMatch(FeedReader::isCd)) {
            unitsOfWork = Stored.unitsOfWork(link, List.of(Ibmsnap.UOWID, Ibmsnap.LOGMARKER));
        }
        new CascadePaths(link, listing, readers).confirmWhole(position);
    }

    private Era eraToRead(Table table, Interest interest, Feed feed) {
        Optional<Era> next = feed.description()
                .eraAfter(position.of(feed.group()).max(((Synchpoints) interest.since()).of(feed.group())));
        if (interest.lineage().equals(FeedReader.OF_AN_ERA)) {
            return next.filter(era -> era.description().equals(Shape.of(table).description()))
                    .orElseThrow(() -> ReplicationException.changed(table.name()));
        }
        if (interest.lossless() && next.isPresent()) {
            throw ReplicationException.stale(
                    table.name(), "the stage has its changes in columns that it no longer has");
        }
        return Era.of(feed.description());
    }

    /** By group. Fails unless every table is as it was surveyed, and still has all that is needed of it. */
    private Map<String, Map<FeedReader, Feed>> changed(Listing listing) {
        Map<String, Map<FeedReader, Feed>> changed = new HashMap<>();
        for (FeedReader reader : readers) {
            Feed feed = listing.unchanged(reader.table.name(), reader.shape);
            Sequence start = reader.after(position.of(feed.group()));
            if (feed.lacksChangesAfter(start)) {
                throw ReplicationException.stale(
                        reader.table.name(), "the stage has pruned changes that the copy lacks");
            }
            if (feed.synchpoint().isAfter(start)) {
                changed.computeIfAbsent(feed.group(), unused -> new LinkedHashMap<>())
                        .put(reader, feed);
            }
        }
        return changed;
    }
}
