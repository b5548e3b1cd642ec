package millrace.engine.script;

/** A script has cancelled a refresh or a cycle. Nothing of it is committed. */
public final class Cancelled extends RuntimeException {
    Cancelled(String what) {
        super("A script cancelled the " + what + ".", null, true, false);
    }
}
