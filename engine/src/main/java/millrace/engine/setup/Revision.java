package millrace.engine.setup;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import millrace.api.data.Edit;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.source.Evolution;
import millrace.api.target.Destination;
import millrace.api.target.TableProgress;
import millrace.api.target.TableProgress.Phase;
import millrace.api.target.Target;
import org.jspecify.annotations.Nullable;

/**
 * What has to be done to a copy, or to its stored state, before the log can be followed.
 *
 * @param phase the one that it then enters. {@code FOLLOWING} if it is to keep its rows.
 * @param ban why it may not be loaded again, should the target be unable to keep them
 */
public record Revision(
        Destination destination,
        Evolution evolution,
        TableProgress stored,
        Phase phase,
        @Nullable ReloadBan ban) {
    /** The state of a table that does not keep its rows. */
    TableProgress reloading() {
        Table table = destination.table();
        return stored.withShape(table.shape(), table.kind().recordsChanges() ? evolution.lineage() : "")
                .in(phase == Phase.FOLLOWING ? Phase.RELOADING : phase);
    }

    /** Whether other writers of the copy make the same edits. */
    boolean isShared() {
        return evolution.edits().contains(new Edit.Shared());
    }

    /** The former names of those whose tables have new ones. */
    public static Set<TableName> renamed(List<Revision> revisions) {
        return revisions.stream()
                .map(Revision::evolution)
                .filter(Evolution::isRenamed)
                .map(Evolution::former)
                .collect(Collectors.toSet());
    }

    /** Their copies as those are now. */
    static List<Destination> inspect(List<Revision> revisions, Target target) {
        return target.inspect(revisions.stream()
                        .map(revision -> revision.destination().mapping())
                        .toList())
                .destinations();
    }

    /** The states of some that were carried out. On some engines, an altered table is another incarnation. */
    static Map<TableName, TableProgress> atPresentCopies(
            Map<TableName, TableProgress> states, List<Revision> revisions, Target target) {
        Map<TableName, TableProgress> present = new HashMap<>(states);
        inspect(revisions, target)
                .forEach(copy -> present.computeIfPresent(copy.table().name(), (name, state) -> state.at(copy)));
        return present;
    }
}
