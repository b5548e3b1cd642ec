package millrace.engine.setup;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import millrace.api.data.TableName;
import millrace.api.target.Alterer;
import millrace.api.target.Destination;
import millrace.api.target.Ownership;
import millrace.api.target.TableProgress;
import millrace.api.target.TableProgress.Phase;
import millrace.api.target.Target;

/**
 * Has copies and their stored states follow their tables to new names. Any other change is then found under those. As in
 * {@link Alterations}, all share one connection and one look at the catalog.
 */
record Renames(Target target, Ownership ownership) {
    void run(List<Revision> revisions) {
        Map<TableName, TableProgress> moved = new HashMap<>();
        try (Alterer alterer = ownership.alterer()) {
            revisions.forEach(
                    revision -> moved.put(revision.destination().table().name(), rename(revision, alterer)));
        }
        ownership.save(Revision.atPresentCopies(moved, revisions, target));
    }

    private static TableProgress rename(Revision revision, Alterer alterer) {
        Destination destination = revision.destination();
        TableName former = revision.evolution().former();
        TableProgress stored = revision.stored();
        Phase phase = revision.phase() == Phase.FOLLOWING || stored.phase() == Phase.BLOCKED
                ? stored.phase()
                : Phase.RELOADING;
        TableProgress moved = stored.at(destination).in(phase);
        if (!stored.copy().equals(moved.copy())) {
            if (!alterer.undoesDdl()) {
                alterer.commit(former, former, stored.withIncarnation(Renaming.markOf(destination)));
            }
            alterer.rename(stored.copy().substring(destination.name().schema().length() + 1), destination);
        }
        alterer.commit(former, destination.table().name(), moved.justAltered());
        return moved;
    }
}
