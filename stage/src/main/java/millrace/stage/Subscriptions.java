package millrace.stage;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import millrace.api.data.Sequence;
import millrace.sql.Sql;
import millrace.sql.Update;
import millrace.sql.history.Feed;
import millrace.sql.history.StageTables;
import org.jspecify.annotations.Nullable;

/** The rows of ibmsnap_pruncntl. The caller commits. */
record Subscriptions(Connection connection, StageTables tables) {
    /** One subscriber has all of one feed's changes up to its synchpoint, for good. */
    record Subscription(String name, String subscriber, String feed, Sequence synchpoint, String token) {}

    /** With no subscriber, those of all. */
    List<Subscription> of(@Nullable String subscriber) throws SQLException {
        return Sql.list(
                connection,
                "SELECT * FROM " + tables.pruncntl + (subscriber == null ? "" : " WHERE subscriber_id = ?"),
                row -> new Subscription(
                        row.getString("apply_qual"),
                        row.getString("subscriber_id"),
                        row.getString("feed_id"),
                        StageTables.sequence(row, "synchpoint"),
                        row.getString("token")),
                Stream.ofNullable(subscriber).toArray());
    }

    void add(String name, String subscriber, Feed feed, Sequence synchpoint) throws SQLException {
        Sql.update(
                connection,
                "INSERT INTO " + tables.pruncntl
                        + " (apply_qual, source_owner, source_table, synchpoint, subscriber_id, feed_id, token) VALUES (?, ?, ?, ?, ?, ?, ?)",
                name,
                feed.table().schema(),
                feed.table().name(),
                synchpoint.bytes(),
                subscriber,
                feed.id(),
                StageTables.newId());
    }

    void remove(Subscription subscription) throws SQLException {
        Sql.update(
                connection,
                "DELETE FROM " + tables.pruncntl + " WHERE subscriber_id = ? AND feed_id = ?",
                subscription.subscriber(),
                subscription.feed());
    }

    /** Moves these feeds' synchpoints up to a position. */
    void advance(String subscriber, Collection<Feed> feeds, Synchpoints to) throws SQLException {
        Sql.batch(
                connection,
                new Update(
                        "UPDATE " + tables.pruncntl
                                + " SET synchpoint = ? WHERE subscriber_id = ? AND feed_id = ? AND synchpoint < ?",
                        feeds.stream()
                                .map(feed -> List.<Object>of(
                                        to.of(feed.group()).bytes(),
                                        subscriber,
                                        feed.id(),
                                        to.of(feed.group()).bytes()))
                                .toList()));
    }
}
