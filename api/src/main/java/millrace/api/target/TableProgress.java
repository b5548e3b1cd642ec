package millrace.api.target;

import org.jspecify.annotations.Nullable;

/**
 * One table's stored state.
 *
 * @param created whether Millrace created the target's table, and so owes it its indexes
 * @param shape the source table's shape when it was last seen to fit its copy
 * @param copy the name of the target's table
 * @param incarnation that table's {@link Destination#incarnation()}
 * @param since the position of its snapshot, once its rows are loaded
 */
public record TableProgress(
        Phase phase,
        boolean created,
        String shape,
        String copy,
        String incarnation,
        @Nullable String since) {
    /** How far a table has come. */
    public enum Phase {
        /** Found at the source later, but it cannot be replicated as it is. */
        BLOCKED,
        /** Any rows at the target are from a load that has not finished. */
        LOADING,
        /** Its rows are loaded, and its indexes may not be built. */
        INDEXING,
        FOLLOWING
    }

    /** With the shape, the name and the incarnation that the two tables have now. */
    public static TableProgress of(Destination destination, Phase phase, boolean created, @Nullable String since) {
        return new TableProgress(
                phase,
                created,
                destination.table().shape(),
                destination.name().toString(),
                destination.incarnation(),
                since);
    }

    public TableProgress withShape(String newShape) {
        return new TableProgress(phase, created, newShape, copy, incarnation, since);
    }
}
