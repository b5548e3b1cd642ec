package millrace.stage;

import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.LongAdder;
import millrace.api.connector.Stage;
import millrace.api.data.Ibmsnap;
import millrace.api.data.Micros;
import millrace.api.data.Sequence;
import millrace.sql.Link;
import millrace.sql.Sql;
import millrace.sql.history.Feed;
import millrace.sql.history.Sequences;
import millrace.sql.history.StageTables;

/**
 * Removes CD and UOW rows up to a sequence. The register says so before the first row goes, so a subscriber either reads them all
 * or learns that it cannot. Rows go a slice at a time, which keeps the capture's waits short.
 */
final class Pruner {
    private static final int SLICE_ROWS = 20_000;

    private final Link link;
    private final StageTables tables;
    private final Listing listing;
    private final List<Feed> feeds;
    private final Sequence head;

    Pruner(Link link) {
        this.link = link;
        this.tables = new StageTables(link.dialect);
        this.listing = Listing.read(link, null);
        this.feeds = listing.feeds.stream().filter(feed -> feed.cd() != null).toList();
        this.head = feeds.stream().map(Feed::synchpoint).reduce(Sequence.ZERO, Sequence::max);
    }

    /** How far every subscriber has come. With none, rows wait for one, or for their time to pass. */
    Sequence applied() {
        List<Sequence> reached = new ArrayList<>();
        for (Subscriptions.Subscription subscription : listing.subscriptions) {
            Feed feed = listing.feed(subscription.feed());
            if (feed != null && feed.cd() != null) {
                reached.add(feed.synchpoint().isAfter(subscription.synchpoint()) ? subscription.synchpoint() : head);
            }
        }
        return reached.stream().min(Comparator.naturalOrder()).orElse(Sequence.ZERO);
    }

    Stage.Pruned run(Sequence applied) {
        long oldest = Math.max(0, Micros.now() - listing.settings.retention().toSeconds() * 1_000_000);
        Sequence until = applied.max(new Sequence(oldest, 0)).min(head);
        Set<String> overtaken = new TreeSet<>();
        long changes = 0;
        for (Feed feed : feeds) {
            Sequence own = until.min(feed.synchpoint());
            if (own.isAfter(feed.pruned()) && holds(requireNonNull(feed.cd()), own)) {
                link.durably("prune", () -> announce(feed, own, overtaken));
            }
            changes += delete(requireNonNull(feed.cd()), until);
        }
        return new Stage.Pruned(changes, feeds.isEmpty() ? 0 : delete(Ibmsnap.UOW_TABLE, until), overtaken);
    }

    private void announce(Feed feed, Sequence until, Set<String> overtaken) throws SQLException {
        Sql.update(
                link.connection,
                "UPDATE " + tables.register + " SET cd_old_synchpoint = ? WHERE feed_id = ?",
                until.bytes(),
                feed.id());
        if (feed.ccd() != null) {
            // Its subscribers are served from that, and miss nothing.
            return;
        }
        String lagging = " FROM " + tables.pruncntl + " WHERE feed_id = ? AND synchpoint < ?";
        overtaken.addAll(Sql.list(
                link.connection, "SELECT apply_qual" + lagging, row -> row.getString(1), feed.id(), until.bytes()));
        Sql.update(link.connection, "DELETE" + lagging, feed.id(), until.bytes());
    }

    private boolean holds(String table, Sequence until) {
        return link.transact("prune " + table, () -> nth(table, until, 0)).isPresent();
    }

    private Optional<Sequence> nth(String table, Sequence until, int skipped) throws SQLException {
        link.dialect.control().followIndexes(link.connection);
        Sequences units = tables.unitsOfWorkIn(table);
        return units.nth(link.connection, units.upTo(until), skipped);
    }

    private long delete(String table, Sequence until) {
        Sequences units = tables.unitsOfWorkIn(table);
        LongAdder rows = new LongAdder();
        while (holds(table, until)) {
            link.durably(
                    "prune " + table,
                    () -> rows.add(Sql.update(
                            link.connection,
                            "DELETE FROM " + units.table() + " WHERE "
                                    + units.upTo(nth(table, until, SLICE_ROWS).orElse(until)))));
        }
        return rows.sum();
    }
}
