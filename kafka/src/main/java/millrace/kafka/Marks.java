package millrace.kafka;

/** The names and values by which a record's writer and its reader have to understand each other. */
public final class Marks {
    /** Debezium's marker for a value that the source's log left out. */
    public static final String UNSENT = "__debezium_unavailable_value";

    /** The header of a record of Millrace's in which that marker is meant as one. */
    public static final String HAS_UNSENT = "millrace.unsent";

    /** The header of the delete that begins a change of key. */
    public static final String NEW_KEY = "__debezium.newkey";

    /** The header of the insert that ends it. */
    public static final String OLD_KEY = "__debezium.oldkey";

    /** The header by which Debezium, from 3.4 on, tells one start of its connector from the next. */
    public static final String RUN = "__debezium.context.runId";

    /** A field's parameter for its column's kind, size and scale. */
    public static final String TYPE = "millrace.type";

    /** A field's parameter for its column's declaration in its own engine. */
    public static final String STANDARD = "millrace.standard";

    /** A row's parameter for its table's {@link millrace.api.data.Netting}, if it has any. */
    public static final String NET = "millrace.net";

    /** Debezium's infinite timestamps, which it has from pgjdbc. */
    public static final long LATEST = 9_223_372_036_825_200_000L;

    public static final long EARLIEST = -9_223_372_036_832_400_000L;

    private Marks() {}
}
