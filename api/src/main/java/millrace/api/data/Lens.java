package millrace.api.data;

/** How a mapping sees a table of the source: through a filter, with other columns, or as a script leaves its rows. */
public interface Lens {
    /** The table as the source has it. */
    Table origin();

    /** Whether it has just the origin's columns. */
    boolean keepsColumns();

    /** Whether it has a condition that rows may enter. */
    boolean filters();

    /** The origin as the mapping with this label sees it. */
    Table seenBy(String mapping);
}
