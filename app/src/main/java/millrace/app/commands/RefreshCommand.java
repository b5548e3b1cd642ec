package millrace.app.commands;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.TableName;
import millrace.api.target.Progress;
import millrace.api.target.Requests;
import millrace.api.target.TableProgress;
import millrace.api.target.TableProgress.Phase;
import millrace.app.console.Console;
import millrace.app.file.ReplicationSpec;
import millrace.app.file.Topology;
import millrace.app.file.WrongInputException;
import millrace.engine.sync.WayBack;
import millrace.engine.verify.Verifier;
import picocli.CommandLine.Command;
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
            description =
                    "Go without these tables' changes that wait: for their histories, or with mode: sync at the target.")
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
        if (all) {
            return forEach(topology.all(), this::refreshAll);
        }
        Map<ReplicationSpec, RefreshScope> scopes = new HashMap<>();
        Function<ReplicationSpec, RefreshScope> scopeOf = spec -> scopes.computeIfAbsent(spec, RefreshScope::read);
        RefreshScope.refuseUnknown(names, skipChanges, topology.targets(), scopeOf);
        Stream<ReplicationSpec> capture = Stream.ofNullable(topology.capture()).filter(RefreshScope::isInTrouble);
        return forEach(
                Stream.concat(capture, topology.targets().stream()).toList(),
                spec -> refreshNamed(spec, scopeOf.apply(spec), names));
    }

    private int refreshNamed(ReplicationSpec spec, RefreshScope scope, List<String> names) {
        List<TableName> tables = scope.find(names, skipChanges);
        List<TableName> left = skipChanges ? scope.leftBehind(names) : List.of();
        if (tables.isEmpty() && left.isEmpty()) {
            console.print(
                    spec.settings().tables().feedsList()
                            ? "None of these tables is blocked there."
                            : "It has none of these tables.");
            return 0;
        }
        List<TableName> asked = Stream.concat(tables.stream(), left.stream()).toList();
        if (!Reloading.carryOut(spec, Reloading.of(asked, table -> phase(skipChanges)), console)) {
            return 1;
        }
        confirmLoaded(tables, statesOf(spec));
        left.forEach(table -> console.print("Went on without the target's changes to " + table + "."));
        if (!tables.isEmpty()) {
            console.print("Refreshed " + tables.stream().map(String::valueOf).collect(joining(", ")) + ".");
        }
        return 0;
    }

    private int refreshAll(ReplicationSpec spec) {
        // A survey fails while a stage is loaded, where the run that follows waits.
        Progress progress = spec.endpoints().withBoth(RefreshScope::progressOf);
        WayBack wayBack = spec.wayBack(progress);
        if (!skipChanges && wayBack != null && wayBack.hasUntoldGap(progress)) {
            throw ReplicationException.stop(new Problem(
                    null,
                    "the target's log has a gap, or the source has no position in it, so the target's own changes that wait cannot arrive, and the load would replace them",
                    "check both addresses. Save the rows that only the target has, then give --skip-changes too"));
        }
        // A running list's histories would stop at what its capture had skipped, before their own turn came.
        boolean skipsAll = skipChanges && !(spec.settings().tables().feedsList() && progress.running());
        Requests requests = new Requests(Map.of(), true);
        if (!skipsAll && spec.settings().tables().derives()) {
            boolean logGoesOn = true;
            try {
                if (!Reloading.catchUp(spec, console)) {
                    return 1;
                }
            } catch (ReplicationException e) {
                console.warn("The run before the refresh has stopped: " + e.getMessage());
                // Only a stop that sent the user to this command is a reason to give those up.
                logGoesOn = !e.names(Problem.RELOAD_ALL);
            }
            if (logGoesOn) {
                RefreshScope scope = RefreshScope.read(spec);
                List<TableName> byName = scope.allIfOneKeepsChanges();
                if (!byName.isEmpty()) {
                    requests = Reloading.of(byName, table -> phase(skipChanges && scope.isBlocked(table)));
                }
            }
        }
        if (!Reloading.carryOut(spec, requests, console)) {
            return 1;
        }
        Map<TableName, TableProgress> states = statesOf(spec);
        confirmLoaded(states.keySet(), states);
        console.print("Refreshed every table.");
        return 0;
    }

    private static Phase phase(boolean skips) {
        return skips ? Phase.SKIPPING : Phase.RELOADING;
    }

    private static Map<TableName, TableProgress> statesOf(ReplicationSpec spec) {
        return spec.endpoints()
                .withBoth((source, target) -> Verifier.requireRun(target).tables());
    }

    private static void confirmLoaded(Collection<TableName> tables, Map<TableName, TableProgress> states) {
        List<TableName> unloaded = tables.stream()
                .filter(table -> !states.containsKey(table)
                        || requireNonNull(states.get(table)).phase() == Phase.BLOCKED)
                .toList();
        if (!unloaded.isEmpty()) {
            throw ReplicationException.stop(
                    new Problem(null, unloaded + " cannot be replicated at present", "`millrace check` says why"));
        }
    }
}
