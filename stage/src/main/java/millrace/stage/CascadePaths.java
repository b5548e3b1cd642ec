package millrace.stage;

import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Ibmsnap;
import millrace.api.data.Reference;
import millrace.api.data.Sequence;
import millrace.sql.Link;
import millrace.sql.history.HistorySql;
import millrace.sql.history.Sequences;

/**
 * A cascade reaches a grandchild through the copy of the table between. If that has been loaded since, it no longer has the rows that
 * lead there, and the grandchild has to be loaded too.
 */
record CascadePaths(Link link, Listing listing, List<FeedReader> readers) {
    void confirmWhole(Synchpoints position) throws SQLException {
        for (FeedReader reader : readers) {
            Sequence start = reader.after(position.of(reader.group));
            Set<FeedReader> ancestors = new LinkedHashSet<>();
            addAncestors(reader, ancestors);
            Sequence loaded =
                    ancestors.stream().map(ancestor -> ancestor.after(start)).reduce(start, Sequence::max);
            for (FeedReader ancestor : loaded.isAfter(start) ? ancestors : Set.<FeedReader>of()) {
                if (mayHaveCascade(ancestor, start, loaded)) {
                    throw ReplicationException.stale(
                            reader.table.name(),
                            "a cascade reaches it through a table that has been loaded again since");
                }
            }
        }
    }

    /** Only those that have cascades of their own. */
    private void addAncestors(FeedReader child, Set<FeedReader> found) {
        for (Reference reference : child.table.references()) {
            for (FeedReader parent : readers) {
                if (parent.table.name().equals(reference.parent())
                        && !parent.table.references().isEmpty()
                        && found.add(parent)) {
                    addAncestors(parent, found);
                }
            }
        }
    }

    private boolean mayHaveCascade(FeedReader reader, Sequence after, Sequence until) throws SQLException {
        Sequences sequences = reader.sql.sequences();
        String cascades = sequences.between(after, until) + " AND " + reader.sql.column(HistorySql.OPERATION) + " = '"
                + Ibmsnap.CASCADE + "'";
        return listing.unchanged(reader.table.name(), reader.shape).lacksChangesAfter(after)
                || sequences.nth(link.connection, cascades, 0).isPresent();
    }
}
