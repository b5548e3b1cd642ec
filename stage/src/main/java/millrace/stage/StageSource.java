package millrace.stage;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.connector.Stage;
import millrace.api.data.Census;
import millrace.api.data.Row;
import millrace.api.data.Table;
import millrace.api.source.Definition;
import millrace.api.source.Log;
import millrace.api.source.Remainder;
import millrace.api.source.Snapshot;
import millrace.api.source.Source;
import millrace.api.source.Survey;
import millrace.api.source.TableFilter;
import millrace.sql.Link;
import millrace.sql.history.Feed;
import org.jspecify.annotations.Nullable;

/** A stage as one subscriber's source. Its tables are the register's feeds, in no engine's types. */
final class StageSource implements Source {
    private final Link link;
    private final String name;
    private final @Nullable OriginTables origin;

    private final AtomicBoolean opened = new AtomicBoolean();

    /** The id of its replication, once a survey has been given one. */
    private volatile String subscriber = "";

    /** What the last survey saw. */
    private volatile @Nullable Listing surveyed;

    StageSource(Link link, String name, Stage.@Nullable Origin origin) {
        this.link = link;
        this.name = name;
        this.origin = origin == null ? null : new OriginTables(origin);
    }

    /** A stage may feed tables of its own database. */
    @Override
    public String identity() {
        return "stage:"
                + link.transact(
                        "identify the database", () -> link.dialect.control().identity(link.connection));
    }

    @Override
    public Survey survey(TableFilter wanted, @Nullable String id) {
        subscriber = requireNonNullElse(id, "");
        Listing listing = Listing.read(link, subscriber);
        surveyed = listing;
        Survey survey = new Survey(listing.defaultSchema(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        FeedTables tables = new FeedTables(listing);
        for (Feed feed : listing.feeds) {
            if (tables.isWanted(feed, wanted)) {
                add(survey, listing, feed, tables.of(feed, tables.nameOf(feed), listing.shapeOf(feed)));
                survey.captureProblems().addAll(tables.lackingParents(feed, wanted));
            }
        }
        survey.tables().sort(Comparator.comparing(Table::name));
        return survey;
    }

    private void add(Survey survey, Listing listing, Feed feed, Table table) {
        if (listing.stateOf(feed) == Feed.State.WAITING) {
            throw ReplicationException.retry(table + " is being loaded or altered at the stage");
        }
        if (listing.stateOf(feed) == Feed.State.BLOCKED) {
            survey.captureProblems()
                    .add(new Problem(
                            table.name(),
                            "the stage does not get its changes at present",
                            "`millrace check` the replication that fills the stage"));
        }
        if (origin == null && !feed.complete()) {
            survey.loadProblems().add(CcdSnapshot.lacksRows(table));
        }
        survey.tables().add(table);
    }

    @Override
    public boolean hasDrifted(Table table, String formerShape) {
        return !table.shape().equals(formerShape);
    }

    @Override
    public Problem lackOfBeforeImages(Table table, String need) {
        return new Problem(
                table.name(),
                need + " needs the whole old row of each change, and the stage does not have it",
                "where the stage is filled, give the table `before-images: true`, and no condensed CCD");
    }

    @Override
    public Optional<Census> census(Table table, List<Integer> key) {
        return Optional.empty();
    }

    @Override
    public Map<Table, Definition> define(List<Table> tables) {
        Map<Table, List<Definition.Index>> indexes =
                origin == null || tables.isEmpty() ? Map.of() : origin.indexes(tables);
        return tables.stream()
                .collect(Collectors.toMap(
                        table -> table, table -> new Definition(indexes.getOrDefault(table, List.of()), null)));
    }

    @Override
    public Remainder remainder(List<Table> tables) {
        return originToTakeOverFrom().remainder(tables);
    }

    @Override
    public List<String> writers(List<Table> tables) {
        return originToTakeOverFrom().writers(tables);
    }

    private OriginTables originToTakeOverFrom() {
        if (origin == null) {
            throw ReplicationException.stop(new Problem(
                    null,
                    "a stage has neither foreign keys nor counters to hand over, and cannot tell whether its source is still written",
                    "cut over with a file that names the source itself, and this target alone or in a list"));
        }
        return origin;
    }

    @Override
    public Snapshot snapshot(List<Table> tables, int readers) {
        return origin == null || tables.isEmpty()
                ? new CcdSnapshot(new Link(link.dialect), subscriber, tables)
                : OriginSnapshot.take(origin, link, subscriber, tables, readers);
    }

    @Override
    public @Nullable Row fetch(Table table, Row identity) {
        if (origin == null) {
            throw OriginTables.cannotFetch(table);
        }
        return origin.fetch(table, identity);
    }

    @Override
    public boolean canFetch() {
        return origin != null;
    }

    @Override
    public List<String> equalityKeys(Table table, String column, List<String> texts) {
        return origin == null ? texts : origin.equalityKeys(table, column, texts);
    }

    @Override
    public boolean hasLog() {
        return true;
    }

    @Override
    public Log log(String id) {
        return new StageLog(link, name, id, origin != null, opened, () -> requireNonNull(surveyed));
    }

    @Override
    public void close() {
        link.dialect.close();
        if (origin != null) {
            origin.close();
        }
    }
}
