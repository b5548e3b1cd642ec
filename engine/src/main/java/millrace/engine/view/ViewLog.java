package millrace.engine.view;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import millrace.api.connector.Problem;
import millrace.api.data.Bookmark;
import millrace.api.data.Position;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.source.ChangeStream;
import millrace.api.source.Evolution;
import millrace.api.source.Interest;
import millrace.api.source.Log;
import millrace.api.source.Past;
import millrace.api.source.Snapshot;
import org.jspecify.annotations.Nullable;

/** A log whose tables are seen through their views. It remembers what the source said for each evolution that it has given. */
record ViewLog(Log inner, Views views, IdentityHashMap<Evolution, Evolution> ofOrigins) implements Log.Filter {
    ViewLog(Log inner, Views views) {
        this(inner, views, new IdentityHashMap<>());
    }

    @Override
    public Bookmark open(List<Table> tables, @Nullable Bookmark resume) {
        return inner.open(View.originsOf(tables), resume);
    }

    /** Where several of the tables are views of one, each is set beside that one's past. */
    @Override
    public List<Evolution> evolve(
            List<Table> tables, Map<TableName, Past> pasts, @Nullable Position applied, boolean doubt) {
        Map<TableName, Past> originPasts = new HashMap<>();
        pasts.forEach((name, past) -> originPasts.put(name, inInner(past)));
        Map<Table, List<Table>> byOrigin = tables.stream().collect(Collectors.groupingBy(Table::origin));
        List<Evolution> evolutions = new ArrayList<>();
        for (Evolution ofOrigin : inner.evolve(View.originsOf(tables), originPasts, applied, doubt)) {
            String formerShape = requireNonNull(pasts.get(ofOrigin.former())).shape();
            if (ofOrigin.departed()) {
                recall(ofOrigin.table())
                        .ifPresent(table -> evolutions.add(new Evolution(
                                table.name(), table, List.of(), ofOrigin.loss(), ofOrigin.lineage(), true)));
            } else {
                for (Table table : requireNonNull(byOrigin.get(ofOrigin.table()))) {
                    Evolution seen = ViewEvolution.of(ofOrigin, table, formerShape, views.excludedFrom(table));
                    ofOrigins.put(seen, ofOrigin);
                    evolutions.add(seen);
                }
            }
        }
        return evolutions;
    }

    /** A table has one only for as long as its recipe stays what it was. */
    @Override
    public Optional<Evolution> interim(Evolution whole, Past past, Position applied, boolean outgrown) {
        View view = View.of(whole.table());
        return inner.interim(requireNonNull(ofOrigins.get(whole)), inInner(past), applied, outgrown)
                .flatMap(ofOrigin -> recall(ofOrigin.table())
                        .map(table -> table.seenBy(view == null ? "" : view.label()))
                        .map(table -> ViewEvolution.of(ofOrigin, table, past.shape(), views.excludedFrom(table)))
                        .filter(interim -> Objects.equals(interim.loss(), ofOrigin.loss())));
    }

    @Override
    public Past inInner(Past past) {
        return new Past(Recipe.originIn(past.shape()), past.lineage(), past.since());
    }

    /** The view of a table as it once was, if it can have one. Whether the log has old rows shows as it is read. */
    private Optional<Table> recall(Table origin) {
        List<Problem> problems = new ArrayList<>();
        Table table = views.of(origin, List.of(), problems::add);
        return problems.stream().allMatch(problem -> problem.fix() != null) ? Optional.of(table) : Optional.empty();
    }

    @Override
    public ChangeStream followUpTo(Position from, Map<Table, Interest> tables, Position snapshot) {
        return ViewStream.of(inner.followUpTo(from, interestsIn(tables), snapshot), tables);
    }

    @Override
    public ChangeStream follow(Position from, Map<Table, Interest> tables) {
        return ViewStream.of(inner.follow(from, interestsIn(tables)), tables);
    }

    @Override
    public ChangeStream branch(Snapshot snapshot, Map<Table, Interest> tables) {
        return ViewStream.of(inner.branch(((ViewSnapshot) snapshot).inner(), interestsIn(tables)), tables);
    }

    private static Map<Table, Interest> interestsIn(Map<Table, Interest> tables) {
        Map<Table, Interest> interests = new HashMap<>();
        tables.forEach((table, interest) -> {
            View view = View.of(table);
            boolean oldRows = interest.wholeOldRows() || (view != null && view.readsOldRows());
            interests.merge(
                    table.origin(),
                    new Interest(
                            interest.since(),
                            interest.lineage(),
                            oldRows,
                            interest.wholeNewRows(),
                            interest.lossless(),
                            interest.summed(),
                            interest.keys()),
                    Interest::and);
        });
        return interests;
    }
}
