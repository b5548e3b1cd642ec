package millrace.engine.sync;

import java.time.Duration;
import java.util.Optional;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Position;
import millrace.api.sync.Lookout;

/**
 * Keeps the journal level with the hub, for the one thread that settles. Where nobody else has committed at the hub, the journal lacks
 * nothing and there is no wait. The log then holds only the branch's own changes, so during a backlog it is left unread for a while:
 * decoding them would slow the server that is taking them.
 */
final class Vigil {
    /** The journal may be held up by a lock at the branch, whose holder waits for one of ours at the hub. */
    private static final Duration PATIENCE_WITH_LOCKS = Duration.ofSeconds(10);

    /** How long a commit at the hub may go unnoticed, if a window is held up. */
    private static final long REST_NANOS = Duration.ofSeconds(2).toNanos();

    /** What is left unread may have to be read while rows are locked, so there must not be much of it. */
    private static final long LONGEST_REST_NANOS = Duration.ofSeconds(10).toNanos();

    private final Lookout lookout;
    private final Journal journal;
    private boolean quiet;
    private boolean asked;
    private boolean owed;
    private long levelNanos = System.nanoTime();
    private volatile long restsUntil = levelNanos;

    Vigil(Lookout lookout, Journal journal) {
        this.lookout = lookout;
        this.journal = journal;
    }

    /** Returns once the journal has all that the hub has committed. */
    void catchUp(boolean holdsLocks) {
        Optional<Position> end =
                lookout.look(owed || (!holdsLocks && System.nanoTime() - levelNanos >= LONGEST_REST_NANOS));
        quiet = end.isEmpty();
        if (quiet) {
            return;
        }
        wake();
        while (!journal.await(end.get(), PATIENCE_WITH_LOCKS)) {
            if (holdsLocks) {
                throw ReplicationException.retry(
                        "the target is slow to take the source's changes, and its own wait for those");
            }
        }
        owed = false;
        levelNanos = System.nanoTime();
    }

    /** The open transaction has asked for something to go down, which the journal has to have too. */
    void noteRequest() {
        asked = true;
    }

    /** It is {@code behind} if more of the branch's changes are known to wait. */
    void noteCommit(boolean behind) {
        owed |= asked;
        asked = false;
        if (behind && quiet && !owed) {
            restsUntil = System.nanoTime() + REST_NANOS;
        } else {
            wake();
        }
    }

    private void wake() {
        restsUntil = System.nanoTime();
    }

    /** Whether the hub's log is better left unread for now. Any thread may ask. */
    boolean isResting() {
        return System.nanoTime() - restsUntil < 0;
    }
}
