package millrace.engine.write;

import millrace.api.data.Commit;
import millrace.engine.share.Share;
import org.jspecify.annotations.Nullable;

/**
 * What bounds a Writer beside its bytes, and who hears of its units.
 *
 * @param queue the most events that wait for it
 * @param piece the most events in a unit, even inside a transaction
 * @param tables the number of tables at which a unit closes, at its next commit
 * @param share gives each unit its turn, and a thread
 */
public record Flow(int queue, int piece, int tables, Share share, Supervisor supervisor) {
    public static final int UNBOUNDED = Integer.MAX_VALUE;

    /** Has each unit applied, with whatever goes before and after. Units that overlap call it side by side. */
    @FunctionalInterface
    public interface Supervisor {
        /**
         * Runs {@code apply}, unless it fails first.
         *
         * @param changes whether the unit has any
         * @param end the commit that it ends with, or null if it ends inside a transaction
         */
        void oversee(boolean changes, @Nullable Commit end, Runnable apply);
    }
}
