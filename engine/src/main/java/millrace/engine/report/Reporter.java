package millrace.engine.report;

/** Receives a replication's news, from any of its threads. */
public interface Reporter {
    Reporter SILENT = new Reporter() {
        @Override
        public void info(String message) {}

        @Override
        public void warn(String message) {}

        @Override
        public Meter meter(String verb, long estimatedRows) {
            return new Meter() {
                @Override
                public void add(long rows) {}

                @Override
                public void close() {}
            };
        }
    };

    void info(String message);

    void warn(String message);

    /** Shows progress until the meter is closed. The verb is as in "Loaded", and the total is a guess. */
    Meter meter(String verb, long estimatedRows);

    /** The progress of one load or comparison. */
    interface Meter extends AutoCloseable {
        void add(long rows);

        @Override
        void close();

        /** One that moves both. */
        default Meter and(Meter other) {
            Meter own = this;
            return new Meter() {
                @Override
                public void add(long rows) {
                    own.add(rows);
                    other.add(rows);
                }

                @Override
                public void close() {
                    try (other) {
                        own.close();
                    }
                }
            };
        }
    }
}
