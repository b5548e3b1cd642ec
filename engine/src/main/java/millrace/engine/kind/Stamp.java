package millrace.engine.kind;

import java.time.LocalDateTime;
import java.util.concurrent.atomic.AtomicLong;
import millrace.api.data.Portable;
import millrace.api.data.Sequence;
import millrace.api.data.Transaction;
import org.jspecify.annotations.Nullable;

/** Where a transaction or a load stands in time, and the count of its changes so far. */
final class Stamp {
    final Sequence commit;

    /** Shared by the loads of all tables, on any thread. */
    private final AtomicLong intents = new AtomicLong();

    private @Nullable Transaction source;
    private Transaction transaction;
    private LocalDateTime time;

    Stamp(Sequence commit, long epochMicros) {
        this.commit = commit;
        this.transaction = new Transaction(commit.high(), epochMicros, null);
        this.time = Portable.time(epochMicros);
    }

    /** Net changes come in one transaction, and each has its own time. */
    void reach(Transaction next) {
        if (!next.equals(source)) {
            source = next;
            transaction = new Transaction(commit.high(), next.commitEpochMicros(), next.end(), next.witness());
            time = Portable.time(next.commitEpochMicros());
        }
    }

    /** Its id is the first half of the commit sequence. */
    Transaction transaction() {
        return transaction;
    }

    LocalDateTime time() {
        return time;
    }

    /** Gives a change two numbers, since it may become a D and an I, and returns the first. */
    long nextIntent() {
        return intents.addAndGet(2);
    }
}
