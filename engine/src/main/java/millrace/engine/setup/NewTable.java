package millrace.engine.setup;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import millrace.api.connector.Problem;
import millrace.api.data.Table;
import millrace.api.data.TableKind;
import millrace.api.target.Destination;
import millrace.api.target.Target;
import millrace.engine.setup.Settings.LoadMode;

/**
 * Finds what keeps a table with no stored state from being taken in.
 *
 * @param joins whether the replication has other tables already
 */
record NewTable(Settings settings, Target target, Destination destination, boolean joins, Claims claims) {

    List<Problem> obstacles(Faults faults) {
        LoadMode load = settings.loadOf(destination.table());
        List<Problem> found = new ArrayList<>(faults.ofFollowing());
        claims.againstNewcomer(destination).or(() -> against(load)).ifPresent(found::add);
        found.addAll(load == LoadMode.NONE ? List.of() : faults.load());
        return found;
    }

    private Optional<Problem> against(LoadMode load) {
        Table table = destination.table();
        // No compensation would show that totals have missed changes.
        boolean hasTotals = table.kind() instanceof TableKind.Aggregate kind && kind.base();
        if (load != LoadMode.REPLACE && hasTotals && target.holdsRows(destination)) {
            return problem(
                    holdsRows() + ", and totals go on only from a load",
                    "name another with `as`, or give it `load: replace` to have those totals deleted");
        }
        if (load == LoadMode.NONE && hasTotals) {
            return problem(
                    "its totals start from a load, and `load: none` forbids that",
                    "give it `load: auto` under `tables`");
        }
        if (load == LoadMode.AUTO && !hasTotals && target.holdsRows(destination)) {
            return problem(
                    holdsRows(),
                    (target.pace().everyChange() ? "delete" : "empty")
                            + " it, or set `load: replace` to have it emptied, or `load: none` to keep its rows");
        }
        if (load == LoadMode.NONE
                && joins
                && !destination.exists()
                && !settings.tables().hasOwnLoad(table)) {
            return problem(
                    "it is new, its first rows are not in the log, and `load: none` forbids a load",
                    "give it `load: auto` under `tables`, or its own `load: none` to follow it from now");
        }
        return Optional.empty();
    }

    private String holdsRows() {
        return "the target's table " + destination.name() + " already holds rows";
    }

    private Optional<Problem> problem(String cause, String remedy) {
        return Optional.of(new Problem(destination.table().name(), cause, remedy));
    }
}
