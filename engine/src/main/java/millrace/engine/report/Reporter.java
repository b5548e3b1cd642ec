package millrace.engine.report;

/** Receives a replication's news, from any of its threads. */
public interface Reporter {
    void info(String message);

    void warn(String message);

    /** Shows a load's progress until the meter is closed. The total is a guess. */
    Meter loading(long estimatedRows);

    /** The progress of one load. */
    interface Meter extends AutoCloseable {
        void add(long rows);

        @Override
        void close();
    }
}
