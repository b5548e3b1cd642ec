package millrace.engine.sync;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import millrace.api.connector.Problem;
import millrace.api.data.TableName;
import millrace.api.source.Evolution;
import millrace.api.target.Progress;
import millrace.api.target.Requests;
import millrace.api.target.TableProgress;
import millrace.api.target.TableProgress.Phase;

/**
 * Tells what Millrace does to a copy from what others do. DDL can change rows with no trace in the branch's log, and the two sides would then
 * differ for good, unless it is Millrace's own.
 *
 * <p>The way back stores a copy as {@code RELOADING} before Millrace alters or loads it, and as {@code FOLLOWING} again only together with
 * the shape that this has left. So after a kill in between, the alteration is still known as Millrace's.
 */
final class Custody {
    private final Requests requests;

    /** For each copy that is not being loaded, by its folded name, the hub's table. */
    private final Map<String, TableName> steady = new HashMap<>();

    /** The progress is that from the hub to the branch. */
    Custody(Progress progress) {
        this.requests = progress.requests();
        progress.tables().forEach((table, state) -> {
            if (state.phase() == Phase.FOLLOWING) {
                steady.put(Uplink.folded(state.copy()), table);
            }
        });
    }

    /** Here and below, a state is one of the way back. */
    static boolean holds(TableProgress state) {
        return state.phase() == Phase.RELOADING;
    }

    static TableProgress taken(TableProgress state) {
        return state.in(Phase.RELOADING);
    }

    /** See {@link Shapes.Tracking#losses}. */
    static Map<TableName, String> losses(Map<TableName, TableProgress> stored, Collection<Evolution> evolutions) {
        Map<TableName, String> losses = new TreeMap<>();
        stored.forEach((copy, state) -> {
            if (state.phase() == Phase.FOLLOWING) {
                losses.put(copy, "it is gone");
            }
        });
        evolutions.stream()
                .filter(evolution -> !evolution.departed())
                .forEach(evolution -> losses.computeIfPresent(evolution.former(), (copy, gone) -> evolution.loss()));
        return losses;
    }

    /** One for each loss that the user has not asked a reload for. A table that is {@code renamed} has only its former name until its copy follows. */
    List<Problem> problems(Map<TableName, String> losses, Set<TableName> renamed) {
        List<Problem> problems = new ArrayList<>();
        losses.forEach((copy, loss) -> {
            TableName table = steady.get(Uplink.folded(copy.toString()));
            if (table != null && requests.reloadOf(table) == null && !requests.startOver()) {
                problems.add(new Problem(
                        table,
                        "its copy " + copy + " was altered at the target (" + loss
                                + "), so the two sides may differ in ways that no log shows",
                        "save the rows of the copy that the source should have, give it the source's rows by `millrace refresh FILE "
                                + table + (renamed.contains(table) ? " --skip-changes" : "")
                                + "`, and write the saved ones again"));
            }
        });
        return problems;
    }

    /** The states to store. A load has yet to give a copy its key and its indexes. */
    Map<TableName, TableProgress> keepingLoads(Map<TableName, TableProgress> states) {
        Map<TableName, TableProgress> kept = new HashMap<>(states);
        kept.replaceAll(
                (copy, state) -> state.phase() == Phase.FOLLOWING && !steady.containsKey(Uplink.folded(copy.toString()))
                        ? taken(state)
                        : state);
        return kept;
    }
}
