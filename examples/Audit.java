import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import millrace.api.Change;
import millrace.api.ReplicationScript;

/** Notes each change in audit.log as it is read, and again as it is written. Its tables have a column named id. */
public class Audit implements ReplicationScript {
    @Override
    public void onBeforeMapping(Change source) throws IOException {
        note("read", source);
    }

    @Override
    public void onAfterExecute(Change target) throws IOException {
        note("wrote", target);
    }

    /** The Reader and the Writer call it from their own threads, so it takes a lock. */
    private synchronized void note(String verb, Change change) throws IOException {
        Object id = change.hasBefore("id") ? change.before("id") : change.after("id");
        String line = verb + " " + change.operation() + " " + change.table() + " " + id + "\n";
        Files.writeString(Path.of("audit.log"), line, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }
}
