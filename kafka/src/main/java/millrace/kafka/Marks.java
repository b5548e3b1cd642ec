package millrace.kafka;

/** The names by which a record's writer and its reader have to understand each other. */
public final class Marks {
    /** The header of a record of Millrace's in which the marker of an unsent value is meant as that. */
    public static final String HAS_UNSENT = "millrace.unsent";

    private Marks() {}
}
