package millrace.engine.kind;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Edit;
import millrace.api.data.Position;
import millrace.api.data.Table;
import millrace.api.data.TableKind;
import millrace.api.data.TableName;
import millrace.api.source.Evolution;
import millrace.api.source.Log;
import millrace.api.source.Past;
import millrace.engine.setup.KindShape;
import millrace.engine.setup.MappingName;
import org.jspecify.annotations.Nullable;

/** Finds what has become of each mapping's table. A source takes one past for a table at a time, so it is asked in turns. */
final class Evolutions {
    private final Log log;
    private final Forms forms;
    private final Map<TableName, Table> byName = new HashMap<>();
    private final Set<TableName> departed = new HashSet<>();

    /** What the source said of each mapping's base, by the mapping's former name. */
    private final Map<TableName, Evolution> ofBases = new HashMap<>();

    /** The mappings of each interim, by the present table and its own shape, so that they share one base. */
    private final Map<List<Object>, List<Table>> interims = new HashMap<>();

    Evolutions(Log log, Forms forms) {
        this.log = log;
        this.forms = forms;
    }

    List<Evolution> of(List<Table> tables, Map<TableName, Past> pasts, @Nullable Position applied, boolean doubt) {
        tables.forEach(table -> byName.put(table.name(), table));
        List<Evolution> evolutions = new ArrayList<>();
        Set<TableName> left = new TreeSet<>(pasts.keySet());
        for (Table table : tables) {
            if (Forms.isUnitsOfWork(table) && left.remove(table.name())) {
                evolutions.add(new Evolution(table.name(), table, List.of(), null, "", false));
            }
        }
        boolean partly = isAnyPartlyKnown(tables, pasts.keySet());
        Map<Boolean, List<MappingName>> series = left.stream()
                .map(MappingName::parse)
                .collect(Collectors.partitioningBy(name -> partly && !byName.containsKey(name.whole())));
        series.values().forEach(names -> evolutions.addAll(inTurns(names, tables, pasts, applied, doubt)));
        return evolutions;
    }

    /**
     * Whether some table has a past in only some of its mappings. Those are renamed in turn, so a kill may have left the others under a
     * former name, which the source sets beside the present one only if that has no past in the same turn.
     */
    private static boolean isAnyPartlyKnown(List<Table> tables, Set<TableName> known) {
        Set<TableName> bases =
                known.stream().map(name -> MappingName.parse(name).table()).collect(Collectors.toSet());
        return tables.stream()
                .anyMatch(table ->
                        bases.contains(MappingName.parse(table.name()).table()) && !known.contains(table.name()));
    }

    private List<Evolution> inTurns(
            List<MappingName> names,
            List<Table> tables,
            Map<TableName, Past> pasts,
            @Nullable Position applied,
            boolean doubt) {
        List<Evolution> evolutions = new ArrayList<>();
        Set<MappingName> left = new LinkedHashSet<>(names);
        while (!left.isEmpty()) {
            Map<TableName, MappingName> turn = new HashMap<>();
            left.forEach(name -> turn.putIfAbsent(name.table(), name));
            Map<TableName, Past> basePasts = new HashMap<>();
            turn.forEach((base, name) -> {
                basePasts.put(base, ofBase(requireNonNull(pasts.get(name.whole()))));
                left.remove(name);
            });
            for (Evolution ofBase : log.evolve(Forms.basesOf(tables), basePasts, applied, doubt)) {
                MappingName former = requireNonNull(turn.get(ofBase.former()));
                if (ofBase.departed() && departed.add(ofBase.former())) {
                    forms.recall(ofBase.table(), List.of()).forEach(table -> byName.put(table.name(), table));
                }
                Table table = byName.get(new MappingName(ofBase.table().name(), former.label()).whole());
                table = table == null && ofBase.isRenamed() ? relabelled(former, ofBase, pasts) : table;
                // Where mappings see a table in different ways, the source answers for each.
                if (table != null
                        && (ofBase.departed() || table.base().equals(ofBase.table()))
                        && goesOnAs(former, table, ofBase, pasts)) {
                    ofBases.put(former.whole(), ofBase);
                    evolutions.add(of(table, ofBase, former, requireNonNull(pasts.get(former.whole()))));
                }
            }
        }
        return evolutions;
    }

    /** A mapping's label is its `as`, which may have changed with its table's name. Then it is the only new one of its kind. */
    private @Nullable Table relabelled(MappingName former, Evolution ofBase, Map<TableName, Past> pasts) {
        Past past = requireNonNull(pasts.get(former.whole()));
        List<Table> fitting = byName.values().stream()
                .filter(table -> table.kind().recordsChanges()
                        && keepsKind(table, ofBase, past)
                        && MappingName.parse(table.name())
                                .table()
                                .equals(ofBase.table().name())
                        && !pasts.containsKey(new MappingName(
                                        former.table(),
                                        MappingName.parse(table.name()).label())
                                .whole()))
                .toList();
        return fitting.size() == 1 ? fitting.get(0) : null;
    }

    /** A mapping that the file no longer has goes on only under a new name, and in the same kind. */
    private boolean goesOnAs(MappingName former, Table table, Evolution ofBase, Map<TableName, Past> pasts) {
        boolean renamed = !former.whole().equals(table.name());
        if (renamed && pasts.containsKey(table.name())) {
            return false;
        }
        boolean inDefaultSchema = table.base().inDefaultSchema()
                && former.table().schema().equals(table.name().schema());
        return forms.selection().wants(former.whole(), inDefaultSchema)
                || (renamed && keepsKind(table, ofBase, requireNonNull(pasts.get(former.whole()))));
    }

    /** An aggregate may name its columns as they have been renamed. */
    private static boolean keepsKind(Table table, Evolution ofBase, Past past) {
        String was = KindShape.kindIn(past.shape());
        return was.equals(KindShape.kindIn(table.shape()))
                || was.equals(AggregateForm.before(ofBase.edits(), table.kind()).toString());
    }

    /** See {@link Log#interim}. It takes what {@link #of} has given. */
    Optional<Evolution> interim(Evolution whole, Past past, Position applied, boolean outgrown) {
        Evolution ofWhole = requireNonNull(ofBases.get(whole.former()));
        return log.interim(ofWhole, ofBase(past), applied, outgrown)
                .flatMap(ofBase -> interims
                        .computeIfAbsent(
                                List.of(
                                        whole.table().origin(),
                                        ofBase.table().origin().shape()),
                                unused -> forms.recall(ofBase.table(), ofWhole.edits()))
                        .stream()
                        .filter(table -> table.name().equals(whole.former())
                                && KindShape.kindIn(table.shape()).equals(KindShape.kindIn(past.shape())))
                        .map(table -> of(table, ofBase, MappingName.parse(whole.former()), past))
                        .findAny());
    }

    static Past ofBase(Past past) {
        return new Past(KindShape.baseShapeIn(past.shape()), past.lineage(), past.since());
    }

    private static Evolution of(Table table, Evolution ofBase, MappingName former, Past past) {
        String was = KindShape.kindIn(past.shape());
        boolean staysCd = table.kind() instanceof TableKind.Cd
                && Stream.of(true, false)
                        .anyMatch(old -> new TableKind.Cd(old).toString().equals(was));
        boolean sameKind = was.equals(KindShape.kindIn(table.shape()));
        if (!keepsKind(table, ofBase, past) && !staysCd) {
            throw ReplicationException.stop(KindShape.changed(table.name(), was, KindShape.kindIn(table.shape())));
        }
        List<Edit> edits = table.derivation() instanceof Form form ? form.edits(ofBase.edits()) : ofBase.edits();
        if (!sameKind
                && table.derivation() instanceof HistoryForm form
                && table.kind().equals(new TableKind.Cd(true))) {
            List<Edit> all = Stream.concat(edits.stream(), form.addingBeforeImages().stream())
                    .distinct()
                    .toList();
            return new Evolution(
                    former.whole(), table, all, "its CD had no before-images", ofBase.lineage(), ofBase.departed());
        }
        Evolution own = new Evolution(former.whole(), table, edits, ofBase.loss(), ofBase.lineage(), ofBase.departed());
        return table.derivation() instanceof AggregateForm sums ? sums.follow(own, ofBase.edits(), !sameKind) : own;
    }
}
