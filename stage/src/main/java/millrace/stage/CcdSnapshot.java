package millrace.stage;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Position;
import millrace.api.data.Row;
import millrace.api.data.Table;
import millrace.api.source.Interest;
import millrace.api.source.Snapshot;
import millrace.sql.Link;
import millrace.sql.OpenConnections;
import millrace.sql.history.Era;
import millrace.sql.history.Feed;
import millrace.sql.history.HistorySql;

/** Tables as their complete CCDs have them at the synchpoint. It is one transaction, and so has one reader at a time. */
final class CcdSnapshot implements Snapshot {
    private record Whole(Table table, long estimatedRows) implements Part {}

    private final Link link;
    private final Listing listing;
    private final Map<Table, Feed> feeds = new HashMap<>();
    private final Map<String, HistorySql> stored;
    private final AtomicBoolean reading = new AtomicBoolean();

    CcdSnapshot(Link link, String subscriber, List<Table> tables) {
        this.link = link;
        try {
            this.listing = link.get("read the register", () -> new Listing(link, subscriber));
            for (Table table : tables) {
                Feed feed = listing.unchanged(table.name(), Shape.of(table));
                if (!feed.complete()) {
                    throw ReplicationException.stop(lacksRows(table));
                }
                feeds.put(table, feed);
            }
            this.stored = link.get(
                    "read the catalog",
                    () -> Stored.of(link, List.copyOf(feeds.values()), feed -> Era.of(feed.description())));
        } catch (ReplicationException e) {
            OpenConnections.end(link.connection, false);
            throw e;
        }
    }

    static Problem lacksRows(Table table) {
        return new Problem(
                table.name(),
                "the stage has no complete CCD of it, and so cannot give all of its rows",
                "keep one there, by `kind: ccd, complete: true`; or write `load: none` to follow its changes from now");
    }

    @Override
    public Position position() {
        return listing.heads();
    }

    @Override
    public List<Part> split(Table table, int atMost) {
        return List.of(new Whole(table, 0));
    }

    @Override
    public PartReader reader() {
        if (reading.getAndSet(true)) {
            throw ReplicationException.retry("a stage is read on one connection");
        }
        return new PartReader() {
            @Override
            public boolean read(Part part, Consumer<Row> rows) {
                Feed feed = requireNonNull(feeds.get(part.table()));
                FeedReader reader = new FeedReader(
                        link,
                        part.table(),
                        new Interest(position()),
                        feed,
                        Shape.of(part.table()),
                        Era.of(feed.description()),
                        requireNonNull(stored.get(feed.id())));
                link.run("read " + part.table(), () -> {
                    if (part.table().key().isEmpty()) {
                        new LiveMultiset(link, feed, reader).read(rows);
                    } else {
                        reader.read(
                                reader.sql.live(feed.condensed(), feed.synchpoint()),
                                row -> rows.accept(reader.dataIn(row)));
                    }
                });
                return true;
            }

            @Override
            public void close() {
                reading.set(false);
            }
        };
    }

    @Override
    public void close() {
        OpenConnections.end(link.connection, false);
    }
}
