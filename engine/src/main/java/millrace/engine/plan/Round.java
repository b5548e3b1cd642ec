package millrace.engine.plan;

import java.util.List;
import millrace.api.data.RowChange;
import millrace.api.target.Step;

/** Consecutive changes to one table that need only one batch for each action. */
interface Round {
    /** Takes a change in, or leaves the round as it was and returns false if the change must wait for the next. */
    boolean absorb(RowChange change);

    void emit(List<Step> steps);
}
