package millrace.app.commands;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Table;
import millrace.api.data.TableKind;
import millrace.api.data.TableName;
import millrace.api.source.Source;
import millrace.api.target.Pause;
import millrace.api.target.Progress;
import millrace.api.target.Requests;
import millrace.api.target.TableProgress;
import millrace.api.target.TableProgress.Phase;
import millrace.api.target.Target;
import millrace.app.console.Console;
import millrace.app.file.ReplicationSpec;
import millrace.app.file.Topology;
import millrace.app.file.WrongInputException;
import millrace.engine.Checkup;
import millrace.engine.setup.MappingName;
import millrace.engine.verify.Verifier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code millrace refresh}. */
@Command(
        name = "refresh",
        description =
                "Loads these tables again while the others go on. Readers see the old rows until the new are all in.",
        customSynopsis = "millrace refresh FILE (TABLE... | --all)",
        footer = {"  millrace refresh shop.yaml orders sales.lines", "  millrace refresh shop.yaml --all"})
public final class RefreshCommand extends ReplicationCommand {


    @Option(
            names = "--all",
            description = "Load every table again. Mends a gap in the source's log, by going on from its end.")
    boolean all;

    @Option(
            names = "--skip-changes",
            description = "Have the histories of these tables go without the changes that wait in the log.")
    boolean skipChanges;

    public RefreshCommand(Console console) {
        super(console);
    }

    @Override
    public Integer call() throws IOException {
        List<String> names = arguments.takeRest();
        if (names.isEmpty() != all) {
            throw new WrongInputException("name the tables to refresh after the file, or give --all, but not both");
        }
        Topology topology = arguments.read();
        refuseUnknown(names, topology.targets());
        return forEach(all ? topology.all() : topology.targets(), spec -> call(spec, names));
    }

    /** Each of a list of targets may lack some of the tables. One that cannot be reached may have any, and says so in its turn. */
    private static void refuseUnknown(List<String> names, List<ReplicationSpec> targets) {
        List<String> unknown = new ArrayList<>(names);
        try {
            for (ReplicationSpec spec : targets) {
                List<Table> tables = unknown.isEmpty()
                        ? List.of()
                        : spec.endpoints().withBoth((source, target) -> tablesOf(spec, source, target));
                unknown.removeIf(name -> tables.stream().anyMatch(table -> isNamed(table, name)));
            }
        } catch (ReplicationException e) {
            return;
        }
        if (!unknown.isEmpty()) {
            throw new WrongInputException(
                    "the replication has no table named " + unknown.get(0) + "; `millrace status` lists its tables");
        }
    }

    private int call(ReplicationSpec spec, List<String> names) {
        List<TableName> tables = spec.endpoints().withBoth((source, target) -> find(names, spec, source, target));
        if (!all && tables.isEmpty()) {
            console.print("It has none of these tables.");
            return 0;
        }
        if (all && !skipChanges && spec.settings().tables().derives()) {
            boolean logGoesOn = true;
            try {
                if (!Reloading.catchUp(spec, console)) {
                    return 1;
                }
            } catch (ReplicationException e) {
                // That may be the very reason for this command.
                console.warn("The changes that wait could not be applied first: " + e.getMessage());
                logGoesOn = !String.valueOf(e.getMessage()).contains(Problem.RELOAD_ALL);
            }
            if (logGoesOn) {
                tables = spec.endpoints().withBoth((source, target) -> allIfOneKeepsChanges(spec, source, target));
            }
        }
        if (!Reloading.carryOut(
                spec,
                tables.isEmpty()
                        ? new Requests(Map.of(), true)
                        : Reloading.of(tables, skipChanges ? Phase.SKIPPING : Phase.RELOADING),
                console)) {
            return 1;
        }
        Map<TableName, TableProgress> states = spec.endpoints()
                .withBoth((source, target) -> Verifier.requireRun(target).tables());
        List<TableName> unloaded = (all ? states.keySet() : tables)
                .stream()
                        .filter(table -> !states.containsKey(table)
                                || requireNonNull(states.get(table)).phase() == Phase.BLOCKED)
                        .toList();
        if (!unloaded.isEmpty()) {
            throw ReplicationException.stop(
                    new Problem(null, unloaded + " cannot be replicated at present", "`millrace check` says why"));
        }
        console.print("Refreshed "
                + (all ? "every table" : tables.stream().map(String::valueOf).collect(joining(", "))) + ".");
        return 0;
    }

    private static List<Table> tablesOf(ReplicationSpec spec, Source source, Target target) {
        return source.survey(spec.settings().tables(), progressOf(target).id()).tables();
    }

    private static Progress progressOf(Target target) {
        Progress progress = target.progress();
        return progress == null || progress.tables().isEmpty() ? Verifier.requireRun(target) : progress;
    }

    private List<TableName> find(List<String> names, ReplicationSpec spec, Source source, Target target) {
        Progress progress = progressOf(target);
        Checkup.confirmDistinct(source, target);
        if (names.isEmpty()) {
            return List.of();
        }
        List<Table> tables = tablesOf(spec, source, target);
        List<Table> named = names.stream()
                .flatMap(name -> tables.stream().filter(table -> isNamed(table, name)))
                .toList();
        if (!skipChanges && named.stream().anyMatch(spec.settings().tables()::keepsChanges)) {
            refuseIfPaused(progress);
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

    /** To open the log anew would cost a history the changes that are made meanwhile, so the tables are asked for by name instead. */
    private static List<TableName> allIfOneKeepsChanges(ReplicationSpec spec, Source source, Target target) {
        Progress progress = progressOf(target);
        List<Table> tables = tablesOf(spec, source, target).stream()
                .filter(table -> progress.tables().containsKey(table.name())
                        && !table.kind().equals(TableKind.Plain.UOW))
                .toList();
        if (!source.hasLog() || tables.stream().noneMatch(spec.settings().tables()::keepsChanges)) {
            return List.of();
        }
        refuseIfPaused(progress);
        return tables.stream().map(Table::name).toList();
    }

    private static void refuseIfPaused(Progress progress) {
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
