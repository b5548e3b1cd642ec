package millrace.app.commands;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.TableName;
import millrace.api.target.Requests;
import millrace.api.target.TableProgress;
import millrace.api.target.TableProgress.Phase;
import millrace.app.console.Console;
import millrace.app.file.ReplicationSpec;
import millrace.app.file.Topology;
import millrace.app.file.WrongInputException;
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
        RefreshScope.refuseUnknown(names, skipChanges, topology.targets());
        return forEach(all ? topology.all() : topology.targets(), spec -> call(spec, names));
    }

    private int call(ReplicationSpec spec, List<String> names) {
        List<TableName> tables = List.of();
        List<TableName> left = List.of();
        if (all) {
            // A survey fails while a stage is loaded, where the run that follows waits.
            spec.endpoints().withBoth(RefreshScope::progressOf);
        } else {
            RefreshScope scope = RefreshScope.read(spec);
            tables = scope.find(names, skipChanges);
            left = skipChanges ? scope.leftBehind(names) : left;
        }
        if (!all && tables.isEmpty() && left.isEmpty()) {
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
                tables = RefreshScope.read(spec).allIfOneKeepsChanges();
            }
        }
        List<TableName> asked = Stream.concat(tables.stream(), left.stream()).toList();
        if (!Reloading.carryOut(
                spec,
                asked.isEmpty()
                        ? new Requests(Map.of(), true)
                        : Reloading.of(asked, skipChanges ? Phase.SKIPPING : Phase.RELOADING),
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
        left.forEach(table -> console.print("Went on without the target's changes to " + table + "."));
        if (all || !tables.isEmpty()) {
            console.print("Refreshed "
                    + (all
                            ? "every table"
                            : tables.stream().map(String::valueOf).collect(joining(", "))) + ".");
        }
        return 0;
    }
}
