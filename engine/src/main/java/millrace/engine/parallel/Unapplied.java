package millrace.engine.parallel;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Commit;
import millrace.api.data.Event;
import millrace.api.data.Position;
import millrace.api.data.RowChange;
import millrace.api.data.TableName;
import millrace.api.source.ChangeStream;
import org.jspecify.annotations.Nullable;

/**
 * A stream without the changes that a mark says are applied. What is left of the marked unit comes as one transaction,
 * since the mark counts from the stored position, and so holds only until that moves.
 */
public final class Unapplied implements ChangeStream.Filter {
    private final ChangeStream stream;
    private final Map<TableName, BitSet> applied;
    private final Map<TableName, Integer> seen = new HashMap<>();

    /** Null once it is reached. */
    private @Nullable Position end;

    public Unapplied(ChangeStream stream, Position end, Map<TableName, BitSet> applied) {
        this.stream = stream;
        this.end = end;
        this.applied = applied;
    }

    @Override
    public @Nullable Event next() {
        Event event = stream.next();
        if (end == null) {
            return event;
        }
        if (event instanceof Commit commit) {
            return reaches(commit, end) ? commit : null;
        }
        return event instanceof RowChange change && isApplied(change.table().name()) ? null : event;
    }

    private boolean reaches(Commit commit, Position markedEnd) {
        if (!commit.position().covers(markedEnd)) {
            return false;
        }
        if (!markedEnd.covers(commit.position())) {
            throw ReplicationException.stop(new Problem(
                    null,
                    "a parallel unit of work is applied in part, and the source's log has no commit at its end, "
                            + markedEnd,
                    Problem.RELOAD_ALL));
        }
        end = null;
        return true;
    }

    private boolean isApplied(TableName table) {
        BitSet numbers = applied.get(table);
        return numbers != null && numbers.get(seen.merge(table, 1, Integer::sum) - 1);
    }

    @Override
    public ChangeStream inner() {
        return stream;
    }
}
