package millrace.stage;

import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Column;
import millrace.api.data.Ibmsnap;
import millrace.api.data.Table;
import millrace.api.data.TableKind;
import millrace.api.data.TableName;
import millrace.api.target.Inspection;
import millrace.api.target.Mapping;
import millrace.sql.Link;
import millrace.sql.history.Description;
import millrace.sql.history.Era;
import millrace.sql.history.Feed;
import millrace.sql.history.HistorySql;
import millrace.sql.match.Copy;
import millrace.sql.match.HeldColumn;
import millrace.sql.match.Naming;

/** Finds the tables that hold feeds, each described in portable types so that its rows can be read. */
final class Stored {
    private Stored() {}

    static TableKind.History kindOf(Feed feed, Description description) {
        return feed.ccd() == null
                ? new TableKind.Cd(description.beforeImages())
                : new TableKind.Ccd(feed.complete(), feed.condensed(), description.beforeImages());
    }

    /** The table that serves each, with the columns of one of its eras, by the feed's id. */
    static Map<String, HistorySql> of(Link link, List<Feed> feeds, Function<Feed, Era> eras) throws SQLException {
        List<Mapping> mappings = new ArrayList<>();
        for (Feed feed : feeds) {
            Era era = eras.apply(feed);
            Description description = era.description();
            List<Column> columns =
                    Ibmsnap.layout(kindOf(feed, description), description.columns(), description.remarks());
            mappings.add(mapping(
                    feed.ccd() != null ? feed.ccd() : new TableName("", requireNonNull(feed.cd())),
                    columns,
                    era.renamed()));
        }
        List<Copy> copies = inspect(link, mappings);
        Map<String, HistorySql> found = new HashMap<>();
        for (int place = 0; place < feeds.size(); place++) {
            Feed feed = feeds.get(place);
            Description description = eras.apply(feed).description();
            int first = kindOf(feed, description).firstData();
            if (feed.capture() == null) {
                refuseUnregistered(feed, copies.get(place));
            }
            found.put(
                    feed.id(),
                    new HistorySql(
                            link.dialect.control(),
                            copies.get(place),
                            description.keyPlaces().stream()
                                    .map(key -> first + key)
                                    .toList()));
        }
        return found;
    }

    static HistorySql unitsOfWork(Link link, List<Column> columns) throws SQLException {
        return new HistorySql(
                link.dialect.control(),
                inspect(link, List.of(mapping(new TableName("", Ibmsnap.UOW_TABLE), columns, Map.of())))
                        .get(0),
                List.of());
    }

    private static void refuseUnregistered(Feed feed, Copy copy) {
        for (HeldColumn other : copy.others()) {
            if (!Naming.ignoringCase(other.name()).startsWith(Ibmsnap.PREFIX)) {
                throw ReplicationException.stop(new Problem(
                        feed.table(),
                        "its CCD has the column " + other.name() + ", which it lacked when it was registered",
                        "`millrace register` it again"));
            }
        }
    }

    /** An empty schema is the default one. */
    private static Mapping mapping(TableName name, List<Column> columns, Map<String, String> renamed) {
        Table table = new Table(name, name.schema().isEmpty(), columns, List.of(), false, "", List.of());
        return new Mapping(table, List.of(), Set.of(), null, renamed, Map.of(), false, false);
    }

    private static List<Copy> inspect(Link link, List<Mapping> mappings) throws SQLException {
        Inspection inspection = link.dialect.tables().inspect(link.connection, mappings);
        List<Copy> copies = new ArrayList<>();
        for (Table table : mappings.stream().map(Mapping::table).toList()) {
            Copy copy = link.dialect.tables().find(table);
            if (copy == null || copy.columns().size() != table.columns().size()) {
                throw ReplicationException.stop(
                        new Problem(
                                null,
                                "the stage's table " + table.name().name() + " is not as the register describes it"
                                        + inspection.problems().stream()
                                                .filter(problem -> table.name().equals(problem.table()))
                                                .findFirst()
                                                .map(problem -> ": " + problem.cause())
                                                .orElse(""),
                                "run the replication that fills it, or `millrace register` it again. The role has to be able to read and write it"));
            }
            copies.add(copy);
        }
        return copies;
    }
}
