package millrace.stage;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import millrace.api.connector.Problem;
import millrace.api.data.Bookmark;
import millrace.api.data.Position;
import millrace.api.data.Sequence;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.source.ChangeStream;
import millrace.api.source.Evolution;
import millrace.api.source.Interest;
import millrace.api.source.Log;
import millrace.api.source.Omission;
import millrace.api.source.Past;
import millrace.api.source.Snapshot;
import millrace.sql.Link;
import millrace.sql.history.Description;
import millrace.sql.history.Feed;
import millrace.sql.history.StageTables;
import org.jspecify.annotations.Nullable;

/**
 * One subscriber's part in a stage: its rows in ibmsnap_pruncntl, which keep the changes that it has yet to apply.
 *
 * @param inList whether it is one of a list of targets, whose stage is filled for their sake
 * @param opened whether this process has opened it since it connected
 * @param surveyed what the stage held when its tables were surveyed
 */
record StageLog(Link link, String name, String id, boolean inList, AtomicBoolean opened, Supplier<Listing> surveyed)
        implements Log {
    @Override
    public Position position(String stored) {
        return Synchpoints.parse(stored);
    }

    @Override
    public List<Problem> check(@Nullable Bookmark resume) {
        return problems(Listing.read(link, id), resume);
    }

    private static List<Problem> problems(Listing listing, @Nullable Bookmark resume) {
        if (resume == null) {
            return List.of();
        }
        if (!resume.origin().equals(listing.settings.id())) {
            return List.of(
                    new Problem(null, "this is not the stage that the copy was made from", Problem.CHANGE_OF_SOURCE));
        }
        Synchpoints applied = Synchpoints.parse(resume.position());
        return listing.heads().groups().entrySet().stream()
                        .anyMatch(head -> applied.of(head.getKey()).isAfter(head.getValue()))
                ? List.of(new Problem(
                        null, "the stage's synchpoint is behind the copy, as after a restore", Problem.RELOAD_ALL))
                : List.of();
    }

    @Override
    public Bookmark open(List<Table> tables, @Nullable Bookmark resume) {
        Listing listing = Listing.read(link, id);
        List<Problem> problems = problems(listing, resume);
        Problem.stopAtAny(problems);
        Synchpoints from = resume == null ? listing.heads() : Synchpoints.parse(resume.position());
        List<Feed> feeds = tables.stream()
                .flatMap(table -> Stream.ofNullable(listing.feed(Shape.of(table).feed())))
                .toList();
        Set<String> wanted = feeds.stream().map(Feed::id).collect(Collectors.toCollection(HashSet::new));
        Subscriptions rows = new Subscriptions(link.connection, new StageTables(link.dialect));
        link.durably("subscribe", () -> {
            Set<String> missing = new HashSet<>(wanted);
            for (Subscriptions.Subscription subscription : listing.subscriptions) {
                if (!missing.remove(subscription.feed())) {
                    rows.remove(subscription);
                }
            }
            for (Feed feed : feeds) {
                if (missing.contains(feed.id())) {
                    // It is about to be loaded, and must not seem to be overtaken meanwhile.
                    rows.add(name, id, feed, from.of(feed.group()).max(feed.synchpoint()));
                }
            }
            // A killed run may not have said how far it came. Later on, a reload may need what lies before that.
            if (!opened.getAndSet(true)) {
                rows.advance(id, feeds, from);
            }
        });
        return new Bookmark(listing.settings.id(), from.toString());
    }

    /** A stage alters its tables in place, so older changes can always be read in the present columns. */
    @Override
    public List<Evolution> evolve(
            List<Table> tables, Map<TableName, Past> pasts, @Nullable Position applied, boolean doubt) {
        Map<String, TableName> vanished = new HashMap<>();
        Set<TableName> present = tables.stream().map(Table::name).collect(Collectors.toSet());
        pasts.forEach((table, past) -> vanished.put(
                present.contains(table) ? "" : Shape.parse(past.shape()).feed(), table));
        List<Evolution> evolutions = new ArrayList<>();
        for (Table table : tables) {
            Shape shape = Shape.of(table);
            TableName former = pasts.containsKey(table.name()) ? table.name() : vanished.get(shape.feed());
            if (former != null) {
                evolutions.add(shape.since(
                        Shape.parse(requireNonNull(pasts.get(former)).shape()), former, table));
            }
        }
        return evolutions;
    }

    /** The position says which era comes next. Its shape keeps the former generation, so that a reload shows afterwards. */
    @Override
    public Optional<Evolution> interim(Evolution whole, Past past, Position applied, boolean outgrown) {
        Listing listing = surveyed.get();
        Shape then = Shape.parse(past.shape());
        Feed feed = listing.feed(then.feed());
        if (feed == null || !feed.id().equals(Shape.of(whole.table()).feed())) {
            return Optional.empty();
        }
        Sequence start = startOf(feed, past, applied);
        return feed.description()
                .eraAfter(start)
                .filter(era -> !feed.lacksChangesAfter(start))
                // A type that came with a reload may round what a history holds.
                .filter(era -> whole.loss() == null || era.description().keepsValuesOf(then.description()))
                .map(era -> new Shape(then.feed(), then.generation(), then.token(), era.description()))
                .map(shape ->
                        shape.since(then, whole.former(), new FeedTables(listing).of(feed, whole.former(), shape)))
                .filter(step -> step.loss() == null)
                .map(step ->
                        new Evolution(step.former(), step.table(), step.edits(), null, FeedReader.OF_AN_ERA, false));
    }

    /** A target of a list is owed every column. Any other takes what the capture's file gives it, and misses only one that went and came back. */
    @Override
    public Omission omission(Past past, Position applied) {
        Shape shape = Shape.parse(past.shape());
        Feed feed = surveyed.get().feed(shape.feed());
        if (feed == null) {
            return Omission.NONE;
        }
        Description then = shape.description();
        Description now = feed.description();
        return new Omission(
                now.shortfall().lapses() > then.shortfall().lapses(),
                feed.withheldAfter(startOf(feed, past, applied)).stream()
                        .filter(column ->
                                inList ? then.has(column) || now.has(column) : then.has(column) && now.has(column))
                        .collect(Collectors.toSet()));
    }

    private static Sequence startOf(Feed feed, Past past, Position applied) {
        Sequence position = ((Synchpoints) applied).of(feed.group());
        return past.since() instanceof Synchpoints since ? position.max(since.of(feed.group())) : position;
    }

    @Override
    public Optional<TableName> presentName(TableName former, Past past, Position applied) {
        Listing listing = surveyed.get();
        return Optional.ofNullable(listing.feed(Shape.parse(past.shape()).feed()))
                .map(new FeedTables(listing)::nameOf);
    }

    @Override
    public boolean drainsTables() {
        return true;
    }

    @Override
    public ChangeStream follow(Position from, Map<Table, Interest> tables) {
        return new StageStream(link, id, (Synchpoints) from, null, tables);
    }

    @Override
    public ChangeStream followUpTo(Position from, Map<Table, Interest> tables, Position snapshot) {
        return new StageStream(link, id, (Synchpoints) from, (Synchpoints) snapshot, tables);
    }

    @Override
    public ChangeStream branch(Snapshot snapshot, Map<Table, Interest> tables) {
        return follow(snapshot.position(), tables);
    }

    @Override
    public Position end() {
        return Listing.read(link, id).heads();
    }

    /** A stage counts rows and not bytes, so it only says whether any are unread. */
    @Override
    public Backlog backlog(@Nullable Position applied) {
        Listing listing = Listing.read(link, id);
        return new Backlog(
                0,
                applied == null || applied.covers(listing.heads()) ? 0 : 1,
                Instant.now(),
                "until every subscriber has applied it, and for at most "
                        + listing.settings.retention().toHours() + " hours (retention)");
    }

    @Override
    public boolean release() {
        Listing listing = Listing.read(link, id);
        link.durably("unsubscribe", () -> {
            for (Subscriptions.Subscription subscription : listing.subscriptions) {
                new Subscriptions(link.connection, new StageTables(link.dialect)).remove(subscription);
            }
        });
        return true;
    }
}
