package millrace.app.commands;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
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
import millrace.api.target.Requests;
import millrace.api.target.TableProgress;
import millrace.api.target.TableProgress.Phase;
import millrace.api.target.Target;
import millrace.app.console.Console;
import millrace.app.file.ReplicationSpec;
import millrace.engine.script.Hook;
import millrace.engine.script.Scripts;
import millrace.engine.setup.ReloadBan;
import millrace.engine.setup.Settings;

/** Has the rows of the changes in the quarantine written again, for each table in a way that removes no other row. */
record Retrying(ReplicationSpec spec, Target target, Console console) {
    /** Returns false if a signal ended the wait. */
    boolean carryOut() {
        Set<TableName> shared = shared();
        Map<TableName, Phase> phases = phases(shared);
        if (phases.containsValue(Phase.RETRYING) && givesOnlyWholeTables()) {
            // Under `mode: refresh` each run replaces the rows, and has its own guard.
            if (!spec.settings().conduct().refreshes()) {
                Problem.stopAtAny(phases.keySet().stream()
                        .filter(shared::contains)
                        .map(table -> ReloadBan.SHARED.stop(table, "its source gives no single rows for a retry"))
                        .toList());
            }
            phases.replaceAll((table, phase) -> phase == Phase.RETRYING ? Phase.RELOADING : phase);
        } else if (phases.containsValue(Phase.RETRYING)) {
            // A backlog would bring back older values after the refused rows, and may rename their tables.
            if (!Reloading.catchUp(spec, console)) {
                return false;
            }
            phases = phases(shared());
        }
        return Reloading.carryOut(spec, new Requests(phases, false), console);
    }

    /** A repair would remove the rows that a script keeps, that another replication wrote, or that a table with no load had before. So those get only the refused rows. */
    private Map<TableName, Phase> phases(Set<TableName> shared) {
        Progress progress = requireNonNull(target.progress());
        spec.settings().conduct().global().recall(progress, console);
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
    private Set<TableName> shared() {
        Set<String> copies = target.neighbours().stream().map(Neighbour::copy).collect(Collectors.toSet());
        Map<TableName, TableProgress> states =
                new HashMap<>(requireNonNull(target.progress()).tables());
        states.values().removeIf(state -> !copies.contains(state.copy()));
        return states.keySet();
    }

    private boolean givesOnlyWholeTables() {
        try (Source source = spec.endpoints().source().get()) {
            return !source.hasLog() && !source.canFetch();
        }
    }
}
