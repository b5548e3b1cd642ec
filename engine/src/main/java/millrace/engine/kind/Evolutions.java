package millrace.engine.kind;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Edit;
import millrace.api.data.Position;
import millrace.api.data.Table;
import millrace.api.data.TableKind;
import millrace.api.data.TableName;
import millrace.api.source.Evolution;
import millrace.api.source.Log;
import millrace.api.source.Past;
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
        while (!left.isEmpty()) {
            Map<TableName, MappingName> turn = new HashMap<>();
            left.stream().map(MappingName::parse).forEach(name -> turn.putIfAbsent(name.table(), name));
            Map<TableName, Past> basePasts = new HashMap<>();
            turn.forEach((base, name) -> {
                basePasts.put(base, ofBase(requireNonNull(pasts.get(name.whole()))));
                left.remove(name.whole());
            });
            for (Evolution ofBase : log.evolve(Forms.basesOf(tables), basePasts, applied, doubt)) {
                MappingName former = requireNonNull(turn.get(ofBase.former()));
                if (ofBase.departed() && departed.add(ofBase.former())) {
                    forms.recall(ofBase.table()).forEach(table -> byName.put(table.name(), table));
                }
                Table table = byName.get(new MappingName(ofBase.table().name(), former.label()).whole());
                // Where mappings see a table in different ways, the source answers for each.
                if (table != null && (ofBase.departed() || table.base().equals(ofBase.table()))) {
                    ofBases.put(former.whole(), ofBase);
                    evolutions.add(of(table, ofBase, former, requireNonNull(pasts.get(former.whole()))));
                }
            }
        }
        return evolutions;
    }

    /** See {@link Log#interim}. It takes what {@link #of} has given. */
    Optional<Evolution> interim(Evolution whole, Past past, Position applied, boolean outgrown) {
        return log.interim(requireNonNull(ofBases.get(whole.former())), ofBase(past), applied, outgrown)
                .flatMap(ofBase -> interims
                        .computeIfAbsent(
                                List.of(
                                        whole.table().origin(),
                                        ofBase.table().origin().shape()),
                                unused -> forms.recall(ofBase.table()))
                        .stream()
                        .filter(table -> table.name().equals(whole.former())
                                && Forms.kindIn(table.shape()).equals(Forms.kindIn(past.shape())))
                        .map(table -> of(table, ofBase, MappingName.parse(whole.former()), past))
                        .findAny());
    }

    private static Past ofBase(Past past) {
        return new Past(Forms.baseShapeIn(past.shape()), past.lineage(), past.since());
    }

    private static Evolution of(Table table, Evolution ofBase, MappingName former, Past past) {
        String was = Forms.kindIn(past.shape());
        boolean staysCd = table.kind() instanceof TableKind.Cd
                && Stream.of(true, false)
                        .anyMatch(old -> new TableKind.Cd(old).toString().equals(was));
        boolean sameKind = was.equals(Forms.kindIn(table.shape()));
        if (!sameKind && !staysCd) {
            throw ReplicationException.stop(
                    new Problem(
                            table.name(),
                            "it is kept as `" + was + "`, and would now be kept as `" + Forms.kindIn(table.shape())
                                    + "`",
                            "put that back, and add the new mapping at the end of a list. Or run once with `skip: true`, and drop its table at the target"));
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
        return new Evolution(former.whole(), table, edits, ofBase.loss(), ofBase.lineage(), ofBase.departed());
    }
}
