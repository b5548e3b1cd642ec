package millrace.api;

import java.time.Duration;

/** A change that the target has refused. Nothing of it is written, and its transaction is still open. */
public interface ExecuteError {
    /** A retry writes it as the script has left it. */
    Change change();

    /** Its message has the target's own words. */
    Throwable cause();

    /** How often it has been refused, starting at 1. */
    int attempt();

    /** Tries it again after this long. All later changes wait. */
    void retryAfter(Duration pause);

    /** Goes on without it, for good. */
    void skip();
}
