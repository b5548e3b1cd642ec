import java.time.Duration;
import millrace.api.ExecuteError;
import millrace.api.ReplicationScript;

/** Tries a refused row three more times, waiting longer each time. After that, the file's on-error decides. */
public class Retrying implements ReplicationScript {
    @Override
    public void onExecuteError(ExecuteError error) {
        log("attempt " + error.attempt() + " at a row of " + error.change().table() + " was refused");
        if (error.attempt() <= 3) {
            error.retryAfter(Duration.ofMillis(50L << error.attempt()));
        }
    }
}
