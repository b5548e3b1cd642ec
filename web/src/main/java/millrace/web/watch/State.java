package millrace.web.watch;

/** What a replication is doing, by its databases and by this process together. */
public enum State {
    RUNNING,
    LOADING,
    PAUSED,
    /** Between two cycles. */
    WAITING,
    /** This process is trying to take it up, at the start or after a failure. */
    CONNECTING,
    /** This process has given it up. */
    STOPPED,
    /** The target cannot be asked. */
    UNKNOWN;

    /** A pause is somebody's wish, and so no fault. */
    boolean isIntended() {
        return this == RUNNING || this == LOADING || this == PAUSED || this == WAITING;
    }
}
