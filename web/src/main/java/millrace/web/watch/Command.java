package millrace.web.watch;

/** What the console has the command line's commands do. */
public enum Command {
    PAUSE,
    RESUME,
    REFRESH,
    VERIFY,
    REPAIR,
    DIAGNOSE,
    RETRY,
    ERRORS,
    CONFLICTS;

    /** Whether it only lists what is stored. The others change something or read whole tables, and so are actions. */
    public boolean isListing() {
        return this == ERRORS || this == CONFLICTS;
    }

    /** Whether its result is JSON, and not a sentence. */
    public boolean printsJson() {
        return this != PAUSE && this != RESUME && this != REFRESH;
    }
}
