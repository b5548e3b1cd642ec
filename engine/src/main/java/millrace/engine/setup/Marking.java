package millrace.engine.setup;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import millrace.api.data.Bookmark;
import millrace.api.data.Position;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.source.Log;
import millrace.api.target.Destination;
import millrace.api.target.History;
import millrace.api.target.Ownership;
import millrace.api.target.Progress;
import millrace.api.target.TableProgress;
import millrace.api.target.TableProgress.Phase;
import millrace.engine.load.Ties;
import org.jspecify.annotations.Nullable;

/** Stores the state in which each of an agenda's tables sets out. */
final class Marking {
    private final Settings settings;
    private final Agenda agenda;
    private final Progress progress;
    private final Bookmark bookmark;
    private final Log log;
    private final Predicate<Destination> hasOutsideRows;
    private final Map<TableName, History.Start> starts = new HashMap<>();
    private @Nullable Position sourceStands;

    Marking(
            Settings settings,
            Agenda agenda,
            Progress progress,
            Bookmark bookmark,
            Log log,
            Predicate<Destination> hasOutsideRows) {
        this.settings = settings;
        this.agenda = agenda;
        this.progress = progress;
        this.bookmark = bookmark;
        this.log = log;
        this.hasOutsideRows = hasOutsideRows;
    }

    /** Returns each table's state. A new one is marked as a reload if it {@code reloads}. */
    Map<Table, TableProgress> store(Ownership ownership, Predicate<Destination> reloads) {
        Set<Destination> fresh = new HashSet<>(agenda.fresh());
        Map<Table, TableProgress> tables = new LinkedHashMap<>();
        for (Destination destination : agenda.destinations()) {
            TableProgress before = progress.tables().get(destination.table().name());
            TableProgress now = before == null || fresh.contains(destination)
                    ? start(destination, before, reloads)
                    : goOn(destination, before);
            tables.put(destination.table(), now.withRenames(renamesOf(destination.table(), before)));
        }
        reloadLinked(tables);
        Map<TableName, TableProgress> changed = new HashMap<>();
        tables.forEach((table, now) -> {
            if (!now.equals(progress.tables().get(table.name()))
                    && !agenda.departed().contains(table)) {
                changed.put(table.name(), now);
            }
            // The log goes on exactly where a load ends, which leaves nothing to catch up with.
            if ((now.phase() == Phase.LOADING || now.phase().isReload())
                    && !agenda.busy().contains(table.name())) {
                starts.put(table.name(), new History.Start(History.Origin.LOADED, bookmark.position()));
            }
        });
        for (Table table : agenda.blocked().keySet()) {
            TableProgress before = progress.tables().get(table.name());
            changed.put(
                    table.name(),
                    before != null && before.hasCopy()
                            ? before.in(Phase.BLOCKED)
                            : new TableProgress(Phase.BLOCKED, false, table.shape(), "", "", "", null, null));
        }
        ownership.save(changed, starts);
        return tables;
    }

    private TableProgress start(
            Destination destination, @Nullable TableProgress before, Predicate<Destination> reloads) {
        boolean created = !destination.exists() || (before != null && before.created());
        if (settings.loadOf(destination.table()) != Settings.LoadMode.NONE) {
            return TableProgress.of(
                    destination, reloads.test(destination) ? Phase.RELOADING : Phase.LOADING, created, null);
        }
        sourceStands = sourceStands == null ? log.end() : sourceStands;
        starts.put(destination.table().name(), new History.Start(History.Origin.NOT_LOADED, sourceStands.toString()));
        // The other tables' backlog is older than the rows that a newcomer brings.
        boolean joins = before == null && !progress.tables().isEmpty() && hasOutsideRows.test(destination);
        return TableProgress.of(
                destination, Phase.INDEXING, created, joins ? sourceStands.toString() : bookmark.position());
    }

    private TableProgress goOn(Destination destination, TableProgress before) {
        Table table = destination.table();
        return agenda.busy().contains(table.name())
                ? before
                : TableProgress.of(
                                destination, before.phase(), before.created() || !destination.exists(), before.since())
                        .withShape(table.shape(), agenda.lineages().getOrDefault(table, ""));
    }

    /** Those of a table in a former shape are yet to be compared with the file's. */
    private @Nullable String renamesOf(Table table, @Nullable TableProgress before) {
        return before != null && agenda.interims().containsKey(table)
                ? before.renames()
                : new ColumnNames(table, settings).stored();
    }

    /** Tables whose foreign keys the target enforces have to stand at one position, and so are reloaded together. */
    private void reloadLinked(Map<Table, TableProgress> tables) {
        for (List<Destination> group : Ties.groups(agenda.destinations())) {
            if (group.size() > 1
                    && group.stream()
                            .anyMatch(member -> requireNonNull(tables.get(member.table()))
                                    .phase()
                                    .isReload())) {
                group.stream()
                        .map(Destination::table)
                        .filter(table -> !agenda.departed().contains(table))
                        .forEach(table -> tables.computeIfPresent(table, (unused, state) -> state.in(Phase.RELOADING)));
            }
        }
    }
}
