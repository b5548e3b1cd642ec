package millrace.engine.write;

import java.util.List;
import java.util.Map;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Table;
import millrace.api.target.Applier;
import millrace.api.target.Step;
import millrace.api.target.Tally;
import org.jspecify.annotations.Nullable;

/**
 * What came of steps that the target may refuse only because they are out of the source's order.
 *
 * @param compensations null if it refused them
 */
record Attempt(@Nullable Map<Table, Tally> compensations, String refusal) {
    static Attempt of(Applier applier, List<Step> steps) {
        try {
            return new Attempt(applier.apply(steps), "");
        } catch (ReplicationException e) {
            if (e.kind() != ReplicationException.Kind.REJECTED) {
                throw e;
            }
            return new Attempt(null, String.valueOf(e.getMessage()));
        }
    }
}
