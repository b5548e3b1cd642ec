package millrace.engine.script;

import java.util.List;
import millrace.api.Cycle;
import millrace.api.Refresh;

/** A refresh or a cycle, as one script is given it for one event. */
final class Occasion implements Refresh, Cycle {
    private final List<String> tables;
    private volatile boolean cancelled;

    Occasion(List<String> tables) {
        this.tables = tables;
    }

    @Override
    public List<String> tables() {
        return tables;
    }

    @Override
    public void cancel() {
        cancelled = true;
    }

    boolean isCancelled() {
        return cancelled;
    }
}
