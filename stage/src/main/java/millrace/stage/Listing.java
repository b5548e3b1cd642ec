package millrace.stage;

import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Sequence;
import millrace.api.data.TableName;
import millrace.sql.Link;
import millrace.sql.history.Description;
import millrace.sql.history.Feed;
import millrace.sql.history.StageTables;
import org.jspecify.annotations.Nullable;

/** What a stage holds at one moment, and for whom. */
final class Listing {
    final StageTables.Settings settings;
    final List<Feed> feeds;
    final List<Subscriptions.Subscription> subscriptions;
    private final Map<String, Feed> byId = new HashMap<>();
    private final Map<String, Subscriptions.Subscription> byFeed = new HashMap<>();
    private final Function<Feed, Feed.State> states;
    private final String ownSchema;

    /** Begins a transaction that sees one state, and leaves it open. With no subscriber, it has every one's subscriptions. */
    Listing(Link link, @Nullable String subscriber) throws SQLException {
        this(link, subscriber, new HashMap<>());
    }

    /** The same for one who looks again and again. {@code parsed} keeps the descriptions by their stored forms. */
    Listing(Link link, @Nullable String subscriber, Map<String, Description> parsed) throws SQLException {
        StageTables tables = new StageTables(link.dialect);
        link.dialect.control().beginView(link.connection);
        settings = tables.settings(link.connection)
                .orElseThrow(() -> ReplicationException.stop(new Problem(
                        null,
                        "the database holds no stage",
                        "correct its address, run the replication that fills it, or `millrace register` a CCD")));
        feeds = tables.feeds(link.connection, stored -> parsed.computeIfAbsent(stored, Description::parse));
        states = tables.states(link.connection);
        subscriptions = new Subscriptions(link.connection, tables).of(subscriber);
        feeds.forEach(feed -> byId.put(feed.id(), feed));
        subscriptions.forEach(subscription -> byFeed.put(subscription.feed(), subscription));
        ownSchema = link.dialect.tables().grammar().naming().defaultSchema();
    }

    /** In a transaction of its own. */
    static Listing read(Link link, @Nullable String subscriber) {
        return link.transact("read the register", () -> new Listing(link, subscriber));
    }

    Feed.State stateOf(Feed feed) {
        return states.apply(feed);
    }

    @Nullable
    Feed feed(String id) {
        return byId.get(id);
    }

    Synchpoints heads() {
        return new Synchpoints(feeds.stream().collect(Collectors.toMap(Feed::group, Feed::synchpoint, Sequence::max)));
    }

    Shape shapeOf(Feed feed) {
        Subscriptions.Subscription subscription = byFeed.get(feed.id());
        return new Shape(
                feed.id(), feed.generation(), subscription == null ? "" : subscription.token(), feed.description());
    }

    /** The feed of a table that was surveyed with this shape. Fails if it is no longer like that. */
    Feed unchanged(TableName table, Shape shape) {
        Feed feed = byId.get(shape.feed());
        if (feed == null
                || !shapeOf(feed).equals(shape)
                || stateOf(feed) == Feed.State.WAITING
                || stateOf(feed) == Feed.State.BLOCKED) {
            throw ReplicationException.changed(table);
        }
        return feed;
    }

    /** One that has ended stays until the subscriber has its last changes. */
    boolean offers(Feed feed) {
        Subscriptions.Subscription subscription = byFeed.get(feed.id());
        return stateOf(feed) != Feed.State.ENDED
                || (subscription != null && feed.synchpoint().isAfter(subscription.synchpoint()));
    }

    /** That of the captured source, so that its tables keep their names. */
    String defaultSchema() {
        return feeds.stream()
                .filter(feed -> feed.cd() != null && isInDefaultSchema(feed))
                .map(feed -> feed.table().schema())
                .findFirst()
                .orElse(ownSchema);
    }

    boolean isInDefaultSchema(Feed feed) {
        return feed.cd() == null
                ? feed.table().schema().equals(ownSchema)
                : feed.description().inDefaultSchema();
    }
}
