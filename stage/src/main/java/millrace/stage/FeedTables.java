package millrace.stage;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import millrace.api.connector.Problem;
import millrace.api.data.Netting;
import millrace.api.data.Reference;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.source.TableFilter;
import millrace.sql.history.Description;
import millrace.sql.history.Feed;
import millrace.sql.history.Tie;

/** Shows the feeds of a listing as tables, in no engine's types. */
final class FeedTables {
    private final Listing listing;
    private final String defaultSchema;

    FeedTables(Listing listing) {
        this.listing = listing;
        this.defaultSchema = listing.defaultSchema();
    }

    TableName nameOf(Feed feed) {
        return listing.isInDefaultSchema(feed)
                ? new TableName(defaultSchema, feed.table().name())
                : feed.table();
    }

    boolean isWanted(Feed feed, TableFilter wanted) {
        return listing.offers(feed) && wanted.wants(nameOf(feed), listing.isInDefaultSchema(feed));
    }

    /** With the columns that the shape describes. */
    Table of(Feed feed, TableName name, Shape shape) {
        Description description = shape.description();
        List<Reference> references = new ArrayList<>();
        for (Tie tie : description.ties()) {
            Feed parent = listing.feed(tie.parent());
            if (parent != null) {
                references.add(new Reference(
                        name,
                        description.placesOf(tie.columns()),
                        nameOf(parent),
                        parent.description().placesOf(tie.parentColumns()),
                        tie.onDelete(),
                        tie.onUpdate()));
            }
        }
        references.removeIf(reference ->
                reference.columns().contains(-1) || reference.parentColumns().contains(-1));
        boolean oldRows = !feed.condensed()
                && (description.beforeImages() || description.key().isEmpty());
        Table table = new Table(
                name,
                listing.isInDefaultSchema(feed),
                description.columns(),
                description.keyPlaces(),
                oldRows,
                shape.toString(),
                references);
        return feed.condensed() || description.shortfall().net() ? table.withNetChanges(Netting.ALL) : table;
    }

    /** A cascade that comes through a parent is worked out from the copy of that one. */
    List<Problem> lackingParents(Feed feed, TableFilter wanted) {
        return feed.description().ties().stream()
                .flatMap(tie -> Stream.ofNullable(listing.feed(tie.parent())))
                .filter(parent -> !parent.description().ties().isEmpty() && !isWanted(parent, wanted))
                .map(parent -> new Problem(
                        nameOf(feed),
                        "cascades that the source does not log reach it through " + nameOf(parent)
                                + ", and cannot be worked out without that table",
                        "replicate that one too, or leave this one out"))
                .toList();
    }
}
