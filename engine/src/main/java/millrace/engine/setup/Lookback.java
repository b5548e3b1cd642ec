package millrace.engine.setup;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Bookmark;
import millrace.api.data.Position;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.source.Evolution;
import millrace.api.source.Log;
import millrace.api.source.Past;
import millrace.api.source.Source;
import millrace.api.source.Survey;
import millrace.api.target.Progress;
import millrace.api.target.TableProgress;
import millrace.api.target.TableProgress.Phase;
import org.jspecify.annotations.Nullable;

/** Surveys the source, and finds what has become of each table that has a stored state. */
final class Lookback {
    final Survey survey;
    private final Settings settings;
    private final Source source;
    private final Map<TableName, TableProgress> stored;
    private final @Nullable Progress progress;

    /** Each table that the source has, wanted or not, and whether it is in the default schema. */
    private final Map<TableName, Boolean> atSource = new HashMap<>();

    Lookback(Settings settings, Source source, @Nullable Progress progress) {
        this.settings = settings;
        this.source = source;
        this.progress = progress;
        this.stored = progress == null ? Map.of() : progress.tables();
        Survey first = survey(false);
        // A refresh begins at a table's first shape, which may lack a column that the file names.
        this.survey = source.isReplayed() && !stored.isEmpty() && stopsTheRun(first) ? survey(true) : first;
    }

    private Survey survey(boolean keepsColumns) {
        if (progress != null && source.isReplayed()) {
            recall(source.log(progress.id()), progress, keepsColumns);
        }
        return source.survey(
                (table, inDefaultSchema) -> {
                    atSource.put(table, inDefaultSchema);
                    return settings.tables().wants(table, inDefaultSchema);
                },
                progress == null ? null : progress.id());
    }

    private boolean stopsTheRun(Survey found) {
        List<Problem> ofOptions = new ArrayList<>();
        found.tables().forEach(table -> Mappings.of(table, settings, source, ofOptions::add));
        return !ofOptions.isEmpty() || found.captureProblems().stream().anyMatch(problem -> problem.table() == null);
    }

    private static void recall(Log log, Progress progress, boolean keepsColumns) {
        List<Past> pasts = new ArrayList<>();
        List<Past> all = new ArrayList<>();
        progress.tables().forEach((name, state) -> {
            if (state.hasCopy() && state.phase() != Phase.DROPPED) {
                Past past = pastOf(state, hasItsRows(state), log);
                all.add(past);
                // In its first shape, one that waits for a reload would only come to the cause of that again.
                if (progress.requests().reloadOf(name) == null || state.phase() == Phase.RELOADING) {
                    pasts.add(past);
                }
            }
        });
        Bookmark bookmark = progress.bookmark();
        log.recall(pasts, keepsColumns ? all : List.of(), bookmark == null ? null : log.position(bookmark.position()));
    }

    private static Past pastOf(TableProgress state, boolean follows, Log log) {
        return new Past(state.shape(), state.lineage(), follows ? log.position(requireNonNull(state.since())) : null);
    }

    List<Problem> misspelt() {
        Map<TableName, Boolean> all = new HashMap<>(atSource);
        stored.keySet().forEach(table -> all.putIfAbsent(table, isInDefaultSchema(table)));
        return settings.tables().misspelt(all);
    }

    /** None once there are tables, since an entry may outlive its own. */
    List<String> idleEntries() {
        return stored.isEmpty() ? settings.tables().idle(atSource, survey.tables()) : List.of();
    }

    Map<TableName, Past> pasts(Log log) {
        Map<TableName, Table> present = survey.tables().stream().collect(Collectors.toMap(Table::name, table -> table));
        Map<TableName, Past> pasts = new HashMap<>();
        stored.forEach((name, state) -> {
            Table table = present.get(name);
            boolean sought =
                    table != null || (state.phase() != Phase.DROPPED && (isWanted(name) || mayHaveLeftTheFile(name)));
            boolean follows = hasItsRows(state)
                    || (table != null
                            ? Arrears.areOwed(settings, table, state)
                            : state.phase().isReload() && state.since() != null);
            if (state.hasCopy() && sought) {
                confirmStillPlain(table, state);
                pasts.put(name, pastOf(state, follows, log));
            }
        });
        return pasts;
    }

    /** With no kind left in the file, nothing wraps the source that would notice that this table had one. */
    private void confirmStillPlain(@Nullable Table table, TableProgress state) {
        String was = KindShape.kindIn(state.shape());
        if (table != null
                && !settings.tables().derives()
                && !was.equals(table.kind().toString())) {
            throw ReplicationException.stop(
                    KindShape.changed(table.name(), was, table.kind().toString()));
        }
    }

    /** Whether a table may have been renamed at the source and in the file alike. A history, or a copy that takes writes, then has to follow it. */
    private boolean mayHaveLeftTheFile(TableName mapping) {
        TableName table = MappingName.parse(mapping).table();
        return (settings.tables().derives() || settings.conduct().syncs())
                && !atSource.containsKey(table)
                && !isSkipped(table);
    }

    /** A history in arrears is a cause for doubt too: it may have taken a new name that the log has yet to come to. */
    Map<Table, Evolution> evolutions(Log log, Map<TableName, Past> pasts, boolean doubt) {
        boolean inArrears = survey.tables().stream()
                .anyMatch(table -> stored.containsKey(table.name())
                        && Arrears.areOwed(settings, table, requireNonNull(stored.get(table.name()))));
        // A reload would pass over the DDL that tells whose changes wait at a branch.
        boolean reloadsBranch = settings.conduct().syncs()
                && !requireNonNull(progress).requests().isEmpty();
        Map<Table, Evolution> evolutions = new LinkedHashMap<>();
        log.evolve(survey.tables(), pasts, applied(log), doubt || inArrears || reloadsBranch).stream()
                .filter(evolution -> isWanted(evolution.former())
                        || hasHistory(evolution.table())
                        || (settings.conduct().syncs() && !evolution.departed()))
                .forEach(evolution -> evolutions.put(evolution.table(), evolution));
        return evolutions;
    }

    private boolean hasHistory(Table table) {
        return survey.tables().stream()
                .anyMatch(mapping -> mapping.origin().equals(table.origin())
                        && settings.tables().keepsChanges(mapping));
    }

    /** A table that is renamed to a name which the file does not cover would pass for dropped, and its history get no more. */
    List<Problem> historiesLeftBehind(Log log, Map<TableName, Past> pasts) {
        List<Problem> problems = new ArrayList<>();
        pasts.forEach((mapping, past) -> {
            TableName table = MappingName.parse(mapping).table();
            if (!atSource.containsKey(table) && isWanted(mapping) && isOwedLastChanges(mapping)) {
                log.presentName(table, past, requireNonNull(applied(log)))
                        .filter(name -> atSource.containsKey(name) && !isWanted(name) && !isSkipped(name))
                        .ifPresent(name -> problems.add(Renaming.outOfTheFile(mapping, name)));
            }
        });
        return problems;
    }

    /** One that has lost its place in the log, or whose whole replication starts over, is owed none. */
    boolean isOwedLastChanges(TableName name) {
        TableProgress state = requireNonNull(stored.get(name));
        return source.hasLog()
                && (hasItsRows(state) || state.phase().isReload())
                && state.since() != null
                && requireNonNull(progress).bookmark() != null
                && settings.tables().keepsChanges(name, isInDefaultSchema(name));
    }

    static boolean hasItsRows(TableProgress state) {
        return state.phase() == Phase.FOLLOWING || state.phase() == Phase.INDEXING;
    }

    boolean isWanted(TableName name) {
        return settings.tables().wants(name, isInDefaultSchema(name));
    }

    boolean isAtSource(TableName name) {
        return atSource.containsKey(name);
    }

    /** The other name under which the source now has the table of this state, if any. */
    Optional<TableName> newName(TableName former, TableProgress state, Log log) {
        return presentName(former, state, log).filter(name -> !name.equals(former) && isAtSource(name));
    }

    /** The name that the table of this state still has, or has taken. */
    Optional<TableName> nameNow(TableName former, TableProgress state) {
        return isAtSource(former)
                ? Optional.of(former)
                : newName(former, state, source.log(requireNonNull(progress).id()));
    }

    /** Whether the table that has this name now is not the one of this state. */
    boolean isReplaced(TableName name, TableProgress state, Log log) {
        return !presentName(name, state, log).equals(Optional.of(name));
    }

    private Optional<TableName> presentName(TableName former, TableProgress state, Log log) {
        return log.presentName(former, pastOf(state, false, log), requireNonNullElseGet(applied(log), log::end));
    }

    boolean isSkipped(TableName name) {
        return settings.tables().skips(name, isInDefaultSchema(name));
    }

    private boolean isInDefaultSchema(TableName name) {
        return name.schema().equals(survey.defaultSchema());
    }

    private @Nullable Position applied(Log log) {
        Bookmark bookmark = requireNonNull(progress).bookmark();
        return bookmark == null ? null : log.position(bookmark.position());
    }
}
