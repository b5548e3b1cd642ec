package millrace.engine;

import millrace.api.target.Ownership;
import millrace.engine.setup.Preparation;
import millrace.engine.sync.Sync;
import org.jspecify.annotations.Nullable;

/** What one round of a session works with, once its tables are prepared. A one-way replication has no {@code sync}. */
record Round(
        Ownership ownership,
        Sidelines sidelines,
        Preparation preparation,
        Preparation.Ready ready,
        @Nullable Sync sync) {
    /** Whether a history has to follow the log before it is altered or loaded. */
    boolean paysArrears() {
        return !ready.agenda().interims().isEmpty() || !ready.inArrears().isEmpty();
    }

    /** Whether a request or a sideline needs another round. Requests wait while a table is in a former shape. */
    boolean isCalledAway() {
        return (ready.agenda().interims().isEmpty() && ownership.isAsked()) || sidelines.areDue();
    }

    /** A running replication asks this all the time, so it takes one query while the answer is no. */
    boolean isPausedOrCalledAway() {
        return sidelines.areDue() || (ownership.isPausedOrAsked() && (ownership.isPaused() || isCalledAway()));
    }
}
