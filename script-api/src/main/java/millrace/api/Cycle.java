package millrace.api;

/** One {@code run --once}, one {@code interval}, or in a continuous run one unit of work. */
public interface Cycle {
    /** Before the changes are applied, leaves them all for a later cycle. */
    void cancel();
}
