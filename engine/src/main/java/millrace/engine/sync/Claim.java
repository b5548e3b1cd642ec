package millrace.engine.sync;

import java.util.ArrayList;
import java.util.List;
import millrace.api.data.Position;
import millrace.api.data.RowChange;
import org.jspecify.annotations.Nullable;

/** The branch's changes to one row within a window, and what the hub sent for that row which they had not seen. */
final class Claim {
    final RowKey key;

    /** In the order of their commits, so that each has seen all that the one before it has. */
    final List<Attempt> attempts = new ArrayList<>(1);

    /** Whether a scan has found something since it was last judged. */
    boolean disturbed;

    /** Whether the open transaction has written the row. */
    boolean written;

    /** How much of the hub's log was on its way down when its last change showed. Null if that was part of a backlog. */
    @Nullable
    Position underWay;

    /** Whether it has lost, for good. */
    boolean lost;

    /** One change. Of a change of key, it is the delete or the insert. */
    static final class Attempt {
        final RowChange change;

        /** Its number among the window's changes. */
        final int place;

        /** How much of the hub's log the branch had when it committed this. Null if nothing is known. */
        final @Nullable Position seen;

        /** The last change by anyone else that reached the branch after this one, and before the next. */
        @Nullable
        RowChange rival;

        /** The same for a row that was sent again, after any rival. */
        @Nullable
        RowChange resent;

        /** Whether the branch never got that. */
        boolean withheld;

        /** Whether it may be undone at the branch, though the hub has nothing against it. */
        boolean overwritten;

        boolean dropped;

        Attempt(RowChange change, int place, @Nullable Position seen) {
            this.place = place;
            this.change = change;
            this.seen = seen;
        }

        boolean saw(Position position) {
            return seen != null && seen.covers(position);
        }
    }

    Claim(RowKey key) {
        this.key = key;
    }

    /** Whether the rival was being applied at the branch before anything could be known against it. */
    boolean cameAfter(RowChange rival) {
        Position end = rival.transaction().end();
        return underWay != null && end != null && underWay.covers(end);
    }

    Attempt last() {
        return attempts.get(attempts.size() - 1);
    }

    /** The last that had not seen this position, or null if all had. */
    @Nullable
    Attempt lastBefore(Position position) {
        int low = 0;
        for (int high = attempts.size(); low < high; ) {
            int middle = (low + high) >>> 1;
            if (attempts.get(middle).saw(position)) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low == 0 ? null : attempts.get(low - 1);
    }

    /** Keeps the first so many from the hub. */
    void drop(int count) {
        attempts.subList(0, count).forEach(attempt -> attempt.dropped = true);
    }
}
