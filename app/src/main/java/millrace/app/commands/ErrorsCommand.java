package millrace.app.commands;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import millrace.api.connector.Problem;
import millrace.api.data.TableName;
import millrace.api.source.Source;
import millrace.api.target.History;
import millrace.api.target.Neighbour;
import millrace.api.target.Progress;
import millrace.api.target.Refusal;
import millrace.api.target.Requests;
import millrace.api.target.TableProgress;
import millrace.api.target.TableProgress.Phase;
import millrace.api.target.Target;
import millrace.app.console.Console;
import millrace.app.file.ReplicationSpec;
import millrace.app.file.WrongInputException;
import millrace.app.show.RefusalsText;
import millrace.app.show.UpkeepJson;
import millrace.engine.report.Words;
import millrace.engine.script.Hook;
import millrace.engine.script.Scripts;
import millrace.engine.setup.ReloadBan;
import millrace.engine.setup.Settings;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code millrace errors}. */
@Command(
        name = "errors",
        description = "Lists the changes that `on-error: quarantine` has set aside, applies them again, or drops them.",
        footer = {"  millrace errors shop.yaml", "  millrace errors shop.yaml --retry"})
public final class ErrorsCommand extends ReplicationCommand {
    private static final int MOST_LISTED = 10_000;

    @Option(
            names = "--retry",
            description = "Give their tables the rows that the source has now. What is refused again stays listed.")
    boolean retry;

    @Option(names = "--discard", description = "Forget them. Their rows stay as they are at the target.")
    boolean discard;

    @Option(names = "--json", description = "Print the list as one JSON object.")
    boolean json;

    public ErrorsCommand(Console console) {
        super(console);
    }

    @Override
    public Integer call() throws IOException {
        if (retry && discard) {
            throw new WrongInputException("give --retry or --discard, but not both");
        }
        if (json && discard) {
            throw new WrongInputException("--discard lists nothing, so it does not go with --json");
        }
        return forEachTarget(this::call);
    }

    private int call(ReplicationSpec spec) throws IOException {
        try (Target target = spec.endpoints().target().get()) {
            if (discard) {
                console.print("Discarded " + Words.count(target.discardQuarantined(), "change") + ".");
                return 0;
            }
            Progress progress = target.progress();
            if (retry && progress != null && !progress.quarantined().isEmpty()) {
                if (!retry(spec, target)) {
                    return 1;
                }
                progress = target.progress();
            }
            List<Refusal> oldest = target.quarantined(MOST_LISTED);
            long all = progress == null ? 0 : progress.quarantinedInAll();
            console.print(json ? UpkeepJson.of(spec.name(), oldest, all) : RefusalsText.of(oldest, all));
        }
        return 0;
    }

    private boolean retry(ReplicationSpec spec, Target target) {
        // A backlog would bring back older values after the refused rows, and may rename their tables.
        Map<TableName, Phase> phases = phases(spec, target);
        if (phases.containsValue(Phase.RETRYING) && givesOnlyWholeTables(spec)) {
            refuseIfShared(spec, target, phases.keySet());
            phases.replaceAll((table, phase) -> phase == Phase.RETRYING ? Phase.RELOADING : phase);
        } else if (phases.containsValue(Phase.RETRYING)) {
            if (!Reloading.catchUp(spec, console)) {
                return false;
            }
            phases = phases(spec, target);
        }
        return Reloading.carryOut(spec, new Requests(phases, false), console);
    }

    /** A repair would remove the rows that a script keeps, that another replication wrote, or that a table with no load had before. So those get only the refused rows. */
    private Map<TableName, Phase> phases(ReplicationSpec spec, Target target) {
        Progress progress = requireNonNull(target.progress());
        spec.settings().conduct().global().recall(progress, console);
        Set<TableName> shared = shared(target);
        // A repair that is refused again would stay asked for, and stop every run.
        boolean stops = spec.settings().onError() == Settings.OnError.STOP;
        Map<TableName, Phase> phases = new TreeMap<>();
        for (TableName table : progress.quarantined().keySet()) {
            Scripts scripts = spec.settings().scriptsNamed(table);
            boolean hasOtherRows = scripts.keepsRows()
                    || scripts.aborts()
                    || scripts.overrides(Hook.BEFORE_TRUNCATE)
                    || shared.contains(table)
                    || progress.historyOf(table).origin() == History.Origin.NOT_LOADED;
            phases.put(table, hasOtherRows || stops ? Phase.RETRYING : Phase.REPAIRING);
        }
        return phases;
    }

    /** The tables whose copies another replication writes to. */
    private static Set<TableName> shared(Target target) {
        Set<String> copies = target.neighbours().stream().map(Neighbour::copy).collect(Collectors.toSet());
        Map<TableName, TableProgress> states =
                new HashMap<>(requireNonNull(target.progress()).tables());
        states.values().removeIf(state -> !copies.contains(state.copy()));
        return states.keySet();
    }

    /** Under {@code mode: refresh} each run replaces the rows, and has its own guard. */
    private static void refuseIfShared(ReplicationSpec spec, Target target, Set<TableName> tables) {
        if (!spec.settings().conduct().refreshes()) {
            Problem.stopAtAny(tables.stream()
                    .filter(shared(target)::contains)
                    .map(table -> ReloadBan.SHARED.stop(table, "its source gives no single rows for a retry"))
                    .toList());
        }
    }

    private static boolean givesOnlyWholeTables(ReplicationSpec spec) {
        try (Source source = spec.endpoints().source().get()) {
            return !source.hasLog() && !source.canFetch();
        }
    }
}
