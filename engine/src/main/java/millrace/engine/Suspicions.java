package millrace.engine;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import millrace.api.data.TableName;
import millrace.engine.setup.Preparation;

/** What following the log has shown of the source's tables, for the next preparation to look into. */
final class Suspicions {
    private final Map<TableName, String> stale = new HashMap<>();
    private final Set<TableName> outgrown = new HashSet<>();
    private boolean doubt;

    Preparation.Ready settleBy(Preparation preparation) {
        Preparation.Ready ready = preparation.run(Map.copyOf(stale), doubt, Set.copyOf(outgrown));
        stale.clear();
        outgrown.clear();
        doubt = false;
        return ready;
    }

    /** The log cannot say what happened to a table. */
    void stale(TableName table, String reason) {
        stale.put(table, reason);
    }

    /** The log has passed the rows of a table's former shape. */
    void outgrown(TableName table) {
        outgrown.add(table);
    }

    /** Any table may have changed. */
    void doubt() {
        doubt = true;
    }
}
