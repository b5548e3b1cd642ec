package millrace.engine.kind;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import millrace.api.connector.Problem;
import millrace.api.data.Census;
import millrace.api.data.Micros;
import millrace.api.data.Row;
import millrace.api.data.Sequence;
import millrace.api.data.Table;
import millrace.api.data.TableKind;
import millrace.api.data.TableName;
import millrace.api.source.Definition;
import millrace.api.source.Log;
import millrace.api.source.Remainder;
import millrace.api.source.Snapshot;
import millrace.api.source.Source;
import millrace.api.source.Survey;
import millrace.api.source.TableFilter;
import millrace.api.target.Progress;
import millrace.api.target.Target;
import millrace.engine.setup.KindShape;
import millrace.engine.setup.MappingName;
import millrace.engine.setup.TableSelection;
import org.jspecify.annotations.Nullable;

/** A source as its mappings show it. It reads the target's stored state, whose time is the clock of all sequences. */
public final class MappedSource extends Source.Filter {
    private static final Duration CLOCK_EVERY = Duration.ofMillis(20);

    private final Forms forms;
    private final Supplier<Progress> progress;

    private MappedSource(Source source, TableSelection selection, Supplier<Progress> progress) {
        super(source);
        this.forms = new Forms(source, selection);
        this.progress = progress;
    }

    /** Where each table has one plain copy, that is the source itself. */
    public static Source of(Source source, Target target, TableSelection selection) {
        return selection.derives()
                ? new MappedSource(source, selection, () -> requireNonNull(target.progress()))
                : source;
    }

    @Override
    public Survey survey(TableFilter wanted, @Nullable String id) {
        Survey survey = source.survey(wanted, id);
        List<Problem> capture = new ArrayList<>();
        List<Table> tables = new ArrayList<>();
        survey.tables().forEach(base -> tables.addAll(forms.derive(base, capture::add)));
        if (forms.selection().isStaged()) {
            tables.add(Forms.unitsOfWork(survey.defaultSchema()));
        }
        tables.removeIf(table -> !wanted.wants(table.name(), table.base().inDefaultSchema()));
        capture.addAll(0, forEach(survey.captureProblems(), tables.stream()));
        return new Survey(
                survey.defaultSchema(),
                tables,
                capture,
                forEach(
                        survey.loadProblems(),
                        tables.stream().filter(table -> table.kind().loadsRows())));
    }

    /** A problem of a table is one of each of these mappings of it. */
    private static List<Problem> forEach(List<Problem> ofBases, Stream<Table> tables) {
        List<Problem> problems = new ArrayList<>(
                ofBases.stream().filter(problem -> problem.table() == null).toList());
        tables.forEach(table -> ofBases.stream()
                .filter(problem -> MappingName.parse(table.name()).table().equals(problem.table()))
                .forEach(problem -> problems.add(problem.about(table.name()))));
        return problems;
    }

    @Override
    public boolean hasDrifted(Table table, String formerShape) {
        return !Forms.isUnitsOfWork(table) && source.hasDrifted(table.base(), KindShape.baseShapeIn(formerShape));
    }

    @Override
    public Problem lackOfBeforeImages(Table table, String need) {
        return source.lackOfBeforeImages(table.base(), need).about(table.name());
    }

    @Override
    public Optional<Census> census(Table table, List<Integer> key) {
        return table.kind().isCopy() ? source.census(table.base(), key) : Optional.empty();
    }

    @Override
    public Map<Table, Definition> define(List<Table> tables) {
        Map<Table, Definition> ofBases = source.define(Forms.basesOf(tables));
        Map<Table, Definition> definitions = new HashMap<>();
        for (Table table : tables) {
            Definition base = ofBases.get(table.base());
            if (base == null) {
                definitions.put(table, new Definition(List.of(new Definition.Index("id", List.of(0), false)), null));
            } else {
                definitions.put(
                        table,
                        table.derivation() instanceof Form form
                                ? new Definition(form.indexes(base.indexes()), base.own())
                                : base);
            }
        }
        return definitions;
    }

    /** Of several copies of one table, the first takes over from it. A point-in-time table does if it has no other. */
    @Override
    public Remainder remainder(List<Table> tables) {
        Map<Table, List<Table>> copies = tables.stream()
                .filter(table -> table.kind().isCopy())
                .sorted(Comparator.comparing((Table table) -> table.derivation() != null)
                        .thenComparing(table -> table.kind().equals(TableKind.Plain.POINT_IN_TIME)))
                .collect(Collectors.groupingBy(Table::origin, LinkedHashMap::new, Collectors.toList()));
        Function<Table, Table> heir =
                base -> requireNonNull(copies.get(base.origin())).get(0);
        Function<Table, Stream<Table>> others =
                base -> requireNonNull(copies.get(base.origin())).stream().skip(1);
        Remainder ofBases = source.remainder(
                copies.values().stream().map(all -> all.get(0).base()).toList());
        List<String> uncopied = new ArrayList<>(ofBases.uncopied());
        List<Remainder.ForeignKey> keys = new ArrayList<>();
        for (Remainder.ForeignKey key : ofBases.foreignKeys()) {
            keys.add(key.between(heir.apply(key.child()), heir.apply(key.parent())));
            others.apply(key.child()).forEach(copy -> uncopied.add("foreign key " + key.name() + " on " + copy));
        }
        List<Remainder.Counter> counters = new ArrayList<>();
        for (Remainder.Counter counter : ofBases.counters()) {
            counters.add(counter.at(heir.apply(counter.table()), counter.column()));
            others.apply(counter.table()).forEach(copy -> uncopied.add("numbering of new rows in " + copy));
        }
        return new Remainder(keys, counters, uncopied, ofBases.own());
    }

    @Override
    public Map<TableName, Set<TableName>> parents(List<Table> tables) {
        return source.parents(Forms.basesOf(tables));
    }

    @Override
    public List<String> writers(List<Table> tables) {
        return source.writers(Forms.basesOf(tables));
    }

    /** Its rows' sequence follows each that is stored, and comes before any that a stream will give. */
    @Override
    public Snapshot snapshot(List<Table> tables, int readers) {
        long now = timeOfLoad(progress.get());
        List<Table> read = Forms.basesOf(
                tables.stream().filter(table -> table.kind().loadsRows()).toList());
        return new MappedSnapshot(source.snapshot(read, readers), () -> {
            long clock = MappedLog.clockOf(progress.get());
            return new Stamp(new Sequence(clock, now), Math.max(now, clock + 1_000));
        });
    }

    /** A clock of whole seconds could give a reload the stamp of the load before it, so that waits for the next tick. */
    private long timeOfLoad(Progress stored) {
        Log log = source.log(stored.id());
        Instant first = log.backlog(null).sourceTime();
        Instant now = first;
        while (stored.isReloading() && now.equals(first)) {
            LockSupport.parkNanos(CLOCK_EVERY.toNanos());
            now = log.backlog(null).sourceTime();
        }
        return Micros.of(now);
    }

    @Override
    public @Nullable Row fetch(Table table, Row identity) {
        return table.derivation() instanceof Form form ? form.fetch(identity, source) : source.fetch(table, identity);
    }

    @Override
    public Log log(String id) {
        return new MappedLog(source.log(id), forms, progress);
    }
}
