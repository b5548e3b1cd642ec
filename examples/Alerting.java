import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import millrace.api.ReplicationScript;

/** Logs each error, and leaves a file for a monitor to find when the replication stops. It suits --global-script. */
public class Alerting implements ReplicationScript {
    @Override
    public void onCriticalError(Throwable error) throws IOException {
        Files.writeString(Path.of("stopped.alert"), "a replication has stopped\n");
    }

    @Override
    public void onError(Throwable error) {
        log("ALERT: " + error.getMessage());
    }
}
