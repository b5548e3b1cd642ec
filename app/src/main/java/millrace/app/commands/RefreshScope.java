package millrace.app.commands;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Table;
import millrace.api.data.TableKind;
import millrace.api.data.TableName;
import millrace.api.source.Source;
import millrace.api.source.Survey;
import millrace.api.target.Pause;
import millrace.api.target.Progress;
import millrace.api.target.TableProgress;
import millrace.api.target.TableProgress.Phase;
import millrace.api.target.Target;
import millrace.app.file.ReplicationSpec;
import millrace.app.file.WrongInputException;
import millrace.engine.Checkup;
import millrace.engine.setup.MappingName;
import millrace.engine.verify.Verifier;

/** Works out which tables a {@code refresh} means, and refuses those that it cannot load. */
final class RefreshScope {
    private final ReplicationSpec spec;
    private final Progress progress;
    private final Survey survey;
    private final boolean hasLog;

    private RefreshScope(ReplicationSpec spec, Source source, Target target) {
        this.spec = spec;
        this.progress = progressOf(source, target);
        this.survey = source.survey(spec.settings().tables(), progress.id());
        this.hasLog = source.hasLog();
    }

    /** Fails if there is nothing to refresh. */
    static Progress progressOf(Source source, Target target) {
        Progress progress = Verifier.requireTables(target);
        Checkup.confirmDistinct(source, target);
        return progress;
    }

    /** Whether a list's capture may have named {@code refresh} as its own remedy. A sound one is left alone. */
    static boolean isInTrouble(ReplicationSpec capture) {
        try (Target stage = capture.endpoints().target().get()) {
            Progress progress = stage.progress();
            return progress != null
                    && (Problem.asksForRefresh(progress.error())
                            || progress.tables().values().stream().anyMatch(state -> state.phase() == Phase.BLOCKED));
        }
    }

    static RefreshScope read(ReplicationSpec spec) {
        return spec.endpoints().withBoth((source, target) -> new RefreshScope(spec, source, target));
    }

    /** Each of a list of targets may lack some of the tables. One that cannot be reached may have any, and says so in its turn. */
    static void refuseUnknown(
            List<String> names,
            boolean skipChanges,
            List<ReplicationSpec> targets,
            Function<ReplicationSpec, RefreshScope> scopeOf) {
        List<String> unknown = new ArrayList<>(names);
        try {
            for (ReplicationSpec spec : targets) {
                if (!unknown.isEmpty()) {
                    RefreshScope scope = scopeOf.apply(spec);
                    unknown.removeIf(name -> scope.named(name).findAny().isPresent()
                            || (skipChanges && !scope.leftBehind(List.of(name)).isEmpty()));
                }
            }
        } catch (ReplicationException e) {
            return;
        }
        if (!unknown.isEmpty()) {
            throw new WrongInputException(
                    "the replication has no table named " + unknown.get(0) + "; `millrace status` lists its tables");
        }
    }

    List<TableName> find(List<String> names, boolean skipChanges) {
        boolean onlyBlocked = spec.settings().tables().feedsList() && !Problem.asksForRefresh(progress.error());
        List<Table> named = names.stream()
                .flatMap(this::named)
                .filter(table -> !onlyBlocked || isBlocked(table.name()))
                .toList();
        if (!skipChanges && named.stream().anyMatch(spec.settings().tables()::keepsChanges)) {
            refuseIfPaused();
        }
        List<TableName> found = named.stream().map(Table::name).toList();
        for (TableName table : found) {
            if (progress.running() && !progress.tables().containsKey(table)) {
                throw ReplicationException.stop(new Problem(
                        table,
                        "the running process does not replicate it",
                        "start that again with this file, which loads the table"));
            }
        }
        return found;
    }

    /** Under sync, changes may wait for a table that the source or the file no longer has under its stored name. */
    List<TableName> leftBehind(List<String> names) {
        if (!spec.settings().conduct().syncs()) {
            return List.of();
        }
        return progress.tables().keySet().stream()
                .filter(table -> names.contains(table.toString())
                        || (table.schema().equals(survey.defaultSchema()) && names.contains(table.name())))
                .filter(table -> survey.tables().stream()
                        .noneMatch(present -> present.name().equals(table)))
                .toList();
    }

    /** To open the log anew would cost a history the changes that are made meanwhile, so the tables are asked for by name instead. */
    List<TableName> allIfOneKeepsChanges() {
        List<Table> tables = survey.tables().stream()
                .filter(table -> !table.kind().equals(TableKind.Plain.UOW))
                .toList();
        if (!hasLog || tables.stream().noneMatch(spec.settings().tables()::keepsChanges)) {
            return List.of();
        }
        refuseIfPaused();
        return tables.stream().map(Table::name).toList();
    }

    boolean isBlocked(TableName table) {
        TableProgress state = progress.tables().get(table);
        return state != null && state.phase() == Phase.BLOCKED;
    }

    private Stream<Table> named(String name) {
        return survey.tables().stream().filter(table -> isNamed(table, name));
    }

    private void refuseIfPaused() {
        if (progress.pause() != Pause.NONE) {
            throw ReplicationException.stop(new Problem(
                    null,
                    "a history gets the changes that wait before it is loaded, and the replication is paused",
                    "`millrace resume` first"));
        }
    }

    /** A table's name stands for all of its mappings, and what follows a mapping's arrow for that one. */
    private static boolean isNamed(Table table, String name) {
        MappingName own = MappingName.parse(table.name());
        return own.table().toString().equals(name)
                || own.label().equals(name)
                || table.name().toString().equals(name)
                || (table.inDefaultSchema() && own.table().name().equals(name));
    }
}
