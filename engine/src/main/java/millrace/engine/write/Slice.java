package millrace.engine.write;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import millrace.api.data.Commit;
import millrace.api.data.Event;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.target.Step;
import millrace.api.target.Tally;
import millrace.engine.plan.ChangeCounter;
import millrace.engine.plan.Planner;
import millrace.engine.plan.SourceOrder;
import millrace.engine.plan.TableRules;
import org.jspecify.annotations.Nullable;

/**
 * Steps for one connection.
 *
 * @param changes the source changes that they stand for
 * @param end the commit that follows them, or null if they end inside a transaction
 */
record Slice(
        List<Step> steps,
        Map<Table, Tally> changes,
        @Nullable Commit end) {
    /** A commit after the first so many of a unit's events. */
    record End(int events, Commit commit) {}

    /** Deferred constraints are checked before a commit. */
    List<Step> stepsToApply() {
        return end == null ? steps : checked(steps);
    }

    static List<Step> checked(List<Step> steps) {
        List<Step> all = new ArrayList<>(steps.size() + 1);
        all.addAll(steps);
        all.add(new Step.Check());
        return all;
    }

    static Slice inSourceOrder(Map<Table, TableRules> rules, List<Event> events, @Nullable Commit end) {
        Planner planner = new SourceOrder(rules);
        ChangeCounter counter = new ChangeCounter();
        for (Event event : events) {
            planner.add(event);
            if (event instanceof RowChange change) {
                counter.add(change);
            }
        }
        return new Slice(planner.finish(), counter.tallies(), end);
    }

    /**
     * A unit in source order, with commits on the way. A unit that was sized for condensing would otherwise pile up
     * versions of its hot rows, and its time would grow with the square of its size.
     */
    static List<Slice> cut(Map<Table, TableRules> rules, List<Event> events, List<End> ends, @Nullable Commit last) {
        List<Slice> slices = new ArrayList<>();
        int first = 0;
        for (End end : ends) {
            if (end.events() < events.size()) {
                slices.add(inSourceOrder(rules, events.subList(first, end.events()), end.commit()));
                first = end.events();
            }
        }
        slices.add(inSourceOrder(rules, events.subList(first, events.size()), last));
        return slices;
    }
}
