package millrace.engine;

import millrace.api.target.Ownership;
import millrace.engine.setup.Preparation;

/** What one round of a session works with, once its tables are prepared. */
record Round(Ownership ownership, Sidelines sidelines, Preparation preparation, Preparation.Ready ready) {
    /** Whether a history has to follow the log before it is altered or loaded. */
    boolean paysArrears() {
        return !ready.agenda().interims().isEmpty() || !ready.inArrears().isEmpty();
    }

    /** Whether a request or a sideline needs another round. Requests wait while a table is in a former shape. */
    boolean isCalledAway() {
        return (ready.agenda().interims().isEmpty() && ownership.isAsked()) || sidelines.areDue();
    }
}
