package millrace.postgres.capture;

import java.util.function.LongSupplier;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;

/**
 * Proves that the log up to a stored position is the one that the copy followed.
 *
 * <p>A server that is restored from a snapshot of its disk keeps its identity, its timeline and its slot, and writes other transactions
 * at the old offsets. Once it has written past the position, nothing in its catalog tells. So the stream starts at the position's last
 * commit, and has to send that one again, with its time, and no other before the position. The server leaves that commit out only if
 * the slot was confirmed past it, and a slot is restored along with the rest. So nothing may be confirmed until the proof is done.
 */
final class SameHistory {
    private final Lsn position;
    private final LongSupplier confirmed;
    private boolean lastCommitIsSeen;
    private boolean proven;

    /** {@code confirmed} reads where the slot stands. */
    SameHistory(Lsn position, LongSupplier confirmed) {
        this.position = position;
        this.confirmed = confirmed;
        this.proven = position.lastCommit() == position.offset();
    }

    /** For a slot that was created at this position. */
    static SameHistory ofNewSlot(Lsn position) {
        return new SameHistory(position, position::offset);
    }

    Lsn position() {
        return position;
    }

    /** Where the stream has to start. */
    Lsn start() {
        return new Lsn(position.lastCommit());
    }

    boolean isProven() {
        return proven;
    }

    /** Takes the beginning of a transaction, and returns whether the copy has it already. */
    boolean repeats(long commitOffset, long micros) {
        if (commitOffset >= position.offset()) {
            reaches(commitOffset);
            return false;
        }
        if (commitOffset != position.lastCommit() || micros != position.lastCommitMicros()) {
            throw differs();
        }
        lastCommitIsSeen = true;
        return true;
    }

    /** Takes the news that every commit before this offset has been sent. */
    void reaches(long offset) {
        if (proven || offset < position.offset()) {
            return;
        }
        if (!lastCommitIsSeen && position.lastCommitMicros() != 0 && confirmed.getAsLong() <= position.lastCommit()) {
            throw differs();
        }
        proven = true;
    }

    private ReplicationException differs() {
        return ReplicationException.stop(new Problem(
                null,
                "the source's log up to " + position
                        + " holds other transactions than the copy has: it was restored from a backup",
                Problem.RELOAD_ALL));
    }
}
