package millrace.stage;

import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import millrace.api.connector.Stage;
import millrace.api.data.Ibmsnap;
import millrace.api.data.Micros;
import millrace.api.data.Sequence;
import millrace.sql.Link;
import millrace.sql.Sql;
import millrace.sql.history.Feed;
import millrace.sql.history.Sequences;
import millrace.sql.history.StageTables;
import org.jspecify.annotations.Nullable;

/** Counts a stage's rows, and finds how far behind each subscriber is. */
record Stocktaking(Link link) {
    Stage.Report report() throws SQLException {
        Listing listing = new Listing(link, null);
        StageTables tables = new StageTables(link.dialect);
        List<Stage.Size> sizes = new ArrayList<>();
        for (Feed feed : listing.feeds) {
            sizes.add(new Stage.Size(
                    feed.table(),
                    feed.cd() == null ? null : count(tables.name(feed.cd())),
                    feed.ccd() == null ? null : count(ccdOf(feed))));
        }
        Map<String, Stage.Subscriber> subscribers = new TreeMap<>();
        for (Subscriptions.Subscription subscription : listing.subscriptions) {
            Feed feed = listing.feed(subscription.feed());
            Stage.Subscriber other = subscribers.get(subscription.subscriber());
            Duration lag = feed == null ? Duration.ZERO : lag(tables, feed, subscription.synchpoint());
            if (other == null || lag == null || (other.lag() != null && lag.compareTo(other.lag()) > 0)) {
                subscribers.put(
                        subscription.subscriber(),
                        new Stage.Subscriber(subscription.name(), subscription.subscriber(), lag));
            }
        }
        boolean captures = listing.feeds.stream().anyMatch(feed -> feed.cd() != null);
        return new Stage.Report(
                sizes,
                captures ? count(tables.name(Ibmsnap.UOW_TABLE)) : 0,
                listing.settings.retention(),
                List.copyOf(subscribers.values()));
    }

    /** Only Millrace's own sequences tell the time. */
    private @Nullable Duration lag(StageTables tables, Feed feed, Sequence applied) throws SQLException {
        if (!feed.synchpoint().isAfter(applied)) {
            return Duration.ZERO;
        }
        if (feed.capture() == null) {
            return null;
        }
        Sequences sequences = feed.ccd() == null
                ? tables.unitsOfWorkIn(requireNonNull(feed.cd()))
                : new Sequences(link.dialect.control(), ccdOf(feed), Ibmsnap.COMMITSEQ.name());
        Sequence oldest =
                sequences.nth(link.connection, sequences.after(applied), 0).orElse(feed.synchpoint());
        return Duration.of(Math.max(0, Micros.now() - oldest.high()), ChronoUnit.MICROS);
    }

    private String ccdOf(Feed feed) {
        return link.dialect.tables().grammar().naming().quote(requireNonNull(feed.ccd()));
    }

    private long count(String table) throws SQLException {
        return Sql.one(link.connection, "SELECT count(*) FROM " + table, row -> row.getLong(1));
    }
}
