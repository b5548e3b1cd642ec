package millrace.engine.plan;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import millrace.api.data.Event;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.data.Truncation;
import millrace.api.target.Step;
import millrace.api.target.Step.Action;
import millrace.api.target.Step.Batch;

/** Every change, one at a time, as the source made it. */
public final class SourceOrder implements Planner {
    private final Map<Table, TableRules> rules;
    private final List<Step> steps = new ArrayList<>();

    public SourceOrder(Map<Table, TableRules> rules) {
        this.rules = rules;
    }

    @Override
    public void add(Event event) {
        if (event instanceof RowChange change) {
            Action action = requireNonNull(rules.get(change.table())).actionFor(change);
            steps.add(new Batch(change.table(), action, List.of(change), false));
        } else if (event instanceof Truncation truncation) {
            steps.add(new Step.Truncate(truncation));
        }
    }

    @Override
    public List<Step> finish() {
        return steps;
    }
}
