package millrace.app.file;

import java.time.Duration;
import millrace.api.connector.Stage;

/** How a replication that fills a stage has it pruned. */
public record Pruning(boolean automatic, Duration retention) {
    static final Pruning DEFAULT = new Pruning(true, Stage.USUAL_RETENTION);
}
