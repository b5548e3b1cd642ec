package millrace.kafka.source;

import java.util.HashMap;
import java.util.Map;
import millrace.api.connector.Problem;
import millrace.kafka.source.envelope.Envelope.SnapshotRow;
import millrace.kafka.source.envelope.Unreadable;
import org.jspecify.annotations.Nullable;

/**
 * Finds the records of a table with no key that its producer has sent before. It passes over none unless the user says so: to be wrong
 * about that would lose rows without a word.
 */
final class Repeats {
    private final Scope scope;
    private final int partitions;
    private final Map<Integer, Frontier> frontiers;

    Repeats(Scope scope, int partitions, Map<Integer, Frontier> from) {
        this.scope = scope;
        this.partitions = partitions;
        this.frontiers = new HashMap<>(from);
    }

    Map<Integer, Frontier> frontiers() {
        return Map.copyOf(frontiers);
    }

    /** Fails at the record that begins a repeat, unless the user has named it. */
    boolean passesOver(Entry entry) {
        Frontier frontier = frontierOf(entry);
        if (frontier == null) {
            return false;
        }
        if (frontier.isRewoundBy(entry)) {
            if (scope.names("accept", entry.spot())) {
                return false;
            }
            if (!scope.names("repeat", entry.spot())) {
                throw stopAt(entry.spot());
            }
            frontier = frontier.awaitingRepeats();
        }
        if (!frontier.awaits(entry)) {
            return false;
        }
        frontiers.put(entry.spot().partition(), frontier.afterRepeat(entry));
        return true;
    }

    /** Only once it is applied: one that fails is read again, and would seem to repeat itself. */
    void noteApplied(Entry entry) {
        Frontier frontier = frontierOf(entry);
        frontiers.put(
                entry.spot().partition(), frontier == null ? Frontier.at(entry, 0) : frontier.afterApplying(entry));
    }

    /** What is repeated after a truncation doubles nothing. */
    void forget() {
        frontiers.clear();
    }

    /** A table's only row may be marked as its last. Among several partitions, any last row may look like that. */
    boolean opensSnapshot(Entry entry) {
        SnapshotRow row = entry.origin().snapshotRow();
        Frontier frontier = frontierOf(entry);
        return row == SnapshotRow.FIRST
                || (row == SnapshotRow.LAST && partitions == 1 && frontier != null && !frontier.isInSnapshotOf(entry));
    }

    private @Nullable Frontier frontierOf(Entry entry) {
        return frontiers.get(entry.spot().partition());
    }

    /** With no key, a record's repeat may go to another partition, where nothing shows it. */
    private Unreadable stopAt(Spot spot) {
        String remedy = partitions == 1
                ? "add repeat=" + spot + " to the source's address, which passes over it and the repeats that follow it"
                : "have the producer write every row anew, into a new topic of that name with one partition, and "
                        + Problem.RELOAD;
        return new Unreadable(
                "it goes back to a place in the database's log that the topic has had, as when the producer repeats records"
                        + " after a crash, and a table with no key would take those changes twice",
                remedy + ". Or give the table a `key`. If the change is a new one, add accept=" + spot + " instead");
    }
}
