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
import java.util.function.BiFunction;
import java.util.stream.Stream;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Edit;
import millrace.api.data.Table;
import millrace.api.data.TableKind;
import millrace.api.data.TableName;
import millrace.api.source.Evolution;
import millrace.api.source.Past;
import millrace.engine.setup.MappingName;

/** Finds what has become of each mapping's table. A source takes one past for a table at a time, so it is asked in turns. */
final class Evolutions {
    private final Forms forms;
    private final List<Table> tables;
    private final Map<TableName, Past> pasts;
    private final Map<TableName, Table> byName = new HashMap<>();
    private final Set<TableName> departed = new HashSet<>();

    Evolutions(Forms forms, List<Table> tables, Map<TableName, Past> pasts) {
        this.forms = forms;
        this.tables = tables;
        this.pasts = pasts;
        tables.forEach(table -> byName.put(table.name(), table));
    }

    List<Evolution> by(BiFunction<List<Table>, Map<TableName, Past>, List<Evolution>> source) {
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
            Map<TableName, Past> ofBases = new HashMap<>();
            turn.forEach((base, name) -> {
                Past past = requireNonNull(pasts.get(name.whole()));
                ofBases.put(base, new Past(Forms.baseShapeIn(past.shape()), past.lineage(), past.since()));
                left.remove(name.whole());
            });
            for (Evolution ofBase : source.apply(Forms.basesOf(tables), ofBases)) {
                of(ofBase, requireNonNull(turn.get(ofBase.former()))).ifPresent(evolutions::add);
            }
        }
        return evolutions;
    }

    private Optional<Evolution> of(Evolution ofBase, MappingName former) {
        if (ofBase.departed() && departed.add(ofBase.former())) {
            List<Problem> problems = new ArrayList<>();
            forms.derive(ofBase.table(), problems::add).stream()
                    .filter(table ->
                            problems.stream().noneMatch(problem -> table.name().equals(problem.table())))
                    .forEach(table -> byName.put(table.name(), table));
        }
        Table table = byName.get(new MappingName(ofBase.table().name(), former.label()).whole());
        if (table == null) {
            return Optional.empty();
        }
        String was = Forms.kindIn(requireNonNull(pasts.get(former.whole())).shape());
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
            return Optional.of(
                    new Evolution(former.whole(), table, all, "its CD had no before-images", "", ofBase.departed()));
        }
        return Optional.of(
                new Evolution(former.whole(), table, edits, ofBase.loss(), ofBase.lineage(), ofBase.departed()));
    }
}
