package millrace.engine.setup;

/** What the user asked of a replication. */
public record Settings(TableSelection tables, LoadMode load, int loadConnections) {
    public static final int DEFAULT_LOAD_CONNECTIONS = 4;

    /** What happens to a table that the replication has not loaded yet. */
    public enum LoadMode {
        /** Fill it if it is missing or empty, and stop if it holds rows. */
        AUTO,
        /** Empty it first. */
        REPLACE,
        /** Load nothing, and follow it from now. */
        NONE
    }
}
