package millrace.api;

import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.Consumer;

/** Where each script's {@link ReplicationScript#log} goes: to standard error, until whatever runs the script says otherwise. */
public final class ScriptLog {
    private static final Map<ReplicationScript, Consumer<String>> OUTPUTS =
            Collections.synchronizedMap(new WeakHashMap<>());

    private ScriptLog() {}

    /** Sends a script's lines to this output from now on. */
    public static void direct(ReplicationScript script, Consumer<String> output) {
        OUTPUTS.put(script, output);
    }

    static void write(ReplicationScript script, String message) {
        OUTPUTS.getOrDefault(script, System.err::println).accept(message);
    }
}
