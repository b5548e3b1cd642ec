package millrace.engine.sync;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import millrace.api.data.Edit;
import millrace.api.source.Evolution;
import millrace.api.target.TableProgress;
import millrace.engine.setup.Revision;

/**
 * An alteration that was cut short, where DDL commits by itself, is begun again and passes over what the copy has taken. Names cannot
 * tell that of a dropped column whose name another has now. To drop that one too would cost the changes that wait their values.
 */
final class Resumption {
    private Resumption() {}

    /** Without the drops that the branch's own history shows to be done. */
    static Revision of(Revision revision, Collection<Evolution> ofCopies) {
        if (revision.stored().phase() == TableProgress.Phase.FOLLOWING) {
            return revision;
        }
        List<String> done = ofCopies.stream()
                .filter(copy -> Uplink.folded(copy.table().name().toString())
                        .equals(Uplink.folded(revision.stored().copy())))
                .flatMap(copy -> Edit.dropped(copy.edits()).stream())
                .toList();
        Evolution whole = revision.evolution();
        List<Edit> left = new ArrayList<>(whole.edits());
        left.removeIf(edit -> edit instanceof Edit.DropColumn drop
                && whole.table().columnNames().contains(drop.name())
                && done.stream().anyMatch(revision.destination().mapping().nameOf(drop.name())::equalsIgnoreCase));
        return new Revision(
                revision.destination(),
                new Evolution(whole.former(), whole.table(), left, whole.loss(), whole.lineage(), whole.departed()),
                revision.stored(),
                revision.phase(),
                revision.ban());
    }
}
