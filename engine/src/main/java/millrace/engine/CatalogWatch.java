package millrace.engine;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.source.Source;
import millrace.api.source.Survey;
import millrace.api.source.TableFilter;
import millrace.api.target.TableProgress;
import millrace.engine.setup.Agenda;
import millrace.engine.setup.Preparation;

/** Looks at the source's catalog for what its log does not say: new tables, and tables that changed or went. Any thread may ask. */
final class CatalogWatch {
    private final Source source;
    private final TableFilter wanted;
    private final String id;
    private final Consumer<Map<TableName, TableProgress>> save;
    private final Map<TableName, TableProgress> known = new HashMap<>();
    private final Set<TableName> inArrears = new HashSet<>();

    /** Of the tables that are not followed as the source has them. */
    private final Map<TableName, String> idleShapes = new HashMap<>();

    /** Differences that do not matter to a copy go to {@code save}, so that they never add up to one that seems to. */
    CatalogWatch(
            Source source, TableFilter wanted, Preparation.Ready ready, Consumer<Map<TableName, TableProgress>> save) {
        this.source = source;
        this.wanted = wanted;
        this.id = ready.progress().id();
        this.save = save;
        Agenda agenda = ready.agenda();
        Stream.concat(agenda.blocked().keySet().stream(), agenda.postponed().stream())
                .forEach(table -> idleShapes.put(table.name(), idleShape(table)));
        agenda.tables().stream()
                .filter(table -> !agenda.postponed().contains(table))
                .forEach(table ->
                        known.put(table.name(), requireNonNull(ready.tables().get(table))));
        ready.inArrears()
                .forEach(destination -> inArrears.add(destination.table().name()));
    }

    /** A table may be blocked only for want of whole old rows, of which its shape need say nothing. */
    private static String idleShape(Table table) {
        return table.fullBeforeImages() + " " + table.shape();
    }

    /** Whether set-up has to run again, to take in a table or a change to one. */
    synchronized boolean needsSetUp() {
        Survey survey = source.survey(wanted, id);
        if (survey.tables().size() != known.size() + idleShapes.size()) {
            return true;
        }
        Map<TableName, TableProgress> harmless = new HashMap<>();
        for (Table table : survey.tables()) {
            TableProgress progress = known.get(table.name());
            if (progress == null) {
                if (!idleShape(table).equals(idleShapes.get(table.name()))) {
                    return true;
                }
            } else if ((!progress.phase().isReload() || inArrears.contains(table.name()))
                    && !table.shape().equals(progress.shape())) {
                if (source.hasDrifted(table, progress.shape())) {
                    return true;
                }
                harmless.put(table.name(), progress.withShape(table.shape(), progress.lineage()));
            }
        }
        if (!harmless.isEmpty()) {
            known.putAll(harmless);
            save.accept(harmless);
        }
        return survey.captureProblems().stream().anyMatch(problem -> !idleShapes.containsKey(problem.table()));
    }
}
