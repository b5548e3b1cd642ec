package millrace.engine.view;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import millrace.api.connector.Problem;
import millrace.api.data.CascadeGraph;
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
import millrace.engine.setup.Settings;
import org.jspecify.annotations.Nullable;

/** A source whose tables are seen through their views. A table that has none, and its rows, pass as they are. */
public final class ViewSource extends Source.Filter {
    private final Views views;

    /** See {@link Views} for {@code prefiltered}. */
    public ViewSource(Source source, Settings settings, boolean prefiltered) {
        super(source);
        this.views = new Views(source, settings, prefiltered);
    }

    @Override
    public Survey survey(TableFilter wanted, @Nullable String id) {
        Survey survey = source.survey(wanted, id);
        CascadeGraph cascades = new CascadeGraph(survey.tables());
        Set<Problem> problems = new LinkedHashSet<>(survey.captureProblems());
        List<Table> tables = survey.tables().stream()
                .map(table -> views.of(table, cascades.from(table.name()), problems::add))
                .toList();
        return new Survey(survey.defaultSchema(), tables, List.copyOf(problems), survey.loadProblems());
    }

    @Override
    public boolean hasDrifted(Table table, String formerShape) {
        return !Recipe.in(table.shape()).equals(Recipe.in(formerShape))
                || source.hasDrifted(table.origin(), Recipe.originIn(formerShape));
    }

    @Override
    public Problem lackOfBeforeImages(Table table, String need) {
        return source.lackOfBeforeImages(table.origin(), need);
    }

    /** The source can count neither what a filter leaves nor what it does not have. */
    @Override
    public Optional<Census> census(Table table, List<Integer> key) {
        View view = View.of(table);
        if (view == null) {
            return source.census(table, key);
        }
        List<Integer> kept = view.rules.kept();
        return view.rules.where() != null || key.stream().anyMatch(column -> column >= kept.size())
                ? Optional.empty()
                : source.census(view.origin(), key.stream().map(kept::get).toList());
    }

    @Override
    public Map<Table, Definition> define(List<Table> tables) {
        Map<Table, Definition> ofOrigins = source.define(View.originsOf(tables));
        Map<Table, Definition> definitions = new HashMap<>();
        for (Table table : tables) {
            Definition own = requireNonNull(ofOrigins.get(table.origin()));
            List<Definition.Index> indexes = own.indexes().stream()
                    .map(index -> new Definition.Index(index.name(), placesIn(table, index.columns()), index.unique()))
                    .filter(index -> !index.columns().contains(-1))
                    .toList();
            definitions.put(table, new Definition(indexes, own.own()));
        }
        return definitions;
    }

    private static List<Integer> placesIn(Table table, List<Integer> ofOrigin) {
        View view = View.of(table);
        return view == null ? ofOrigin : view.rules.placesOf(ofOrigin);
    }

    /** A foreign key cannot be had without its columns, or without all of its parent's rows. */
    @Override
    public Remainder remainder(List<Table> tables) {
        Remainder whole = source.remainder(View.originsOf(tables));
        Function<Table, Table> seen = tables.stream().collect(Collectors.toMap(Table::origin, table -> table))::get;
        List<String> uncopied = new ArrayList<>(whole.uncopied());
        List<Remainder.ForeignKey> keys = new ArrayList<>();
        for (Remainder.ForeignKey own : whole.foreignKeys()) {
            Table child = seen.apply(own.child());
            Table parent = seen.apply(own.parent());
            Remainder.ForeignKey key = new Remainder.ForeignKey(
                    own.name(),
                    child,
                    placesIn(child, own.columns()),
                    parent,
                    placesIn(parent, own.parentColumns()),
                    own.actions(),
                    own.timing());
            if (key.columns().contains(-1)
                    || key.parentColumns().contains(-1)
                    || !Recipe.in(parent.shape()).where().isEmpty()) {
                uncopied.add("the foreign key " + own.name() + " of " + child
                        + ", since `where` or `exclude` leaves out what it needs");
            } else {
                keys.add(key);
            }
        }
        List<Remainder.Counter> counters = whole.counters().stream()
                .map(own -> own.at(
                        seen.apply(own.table()),
                        placesIn(seen.apply(own.table()), List.of(own.column())).get(0)))
                .filter(counter -> counter.column() >= 0)
                .toList();
        return new Remainder(keys, counters, uncopied, whole.own());
    }

    @Override
    public List<String> writers(List<Table> tables) {
        return source.writers(View.originsOf(tables));
    }

    @Override
    public Snapshot snapshot(List<Table> tables, int readers) {
        return new ViewSnapshot(source.snapshot(View.originsOf(tables), readers));
    }

    @Override
    public @Nullable Row fetch(Table table, Row identity) {
        View view = View.of(table);
        return view == null ? source.fetch(table, identity) : view.fetch(identity);
    }

    @Override
    public Log log(String id) {
        return new ViewLog(source.log(id), views);
    }
}
