package millrace.api.target;

import org.jspecify.annotations.Nullable;

/**
 * One table's stored state.
 *
 * @param created whether Millrace created the target's table, and so owes it its indexes
 * @param shape the source table's shape when it was last seen to fit its copy
 * @param lineage see {@link millrace.api.source.Evolution#lineage()}
 * @param copy the name of the target's table. Empty if it has never had one.
 * @param incarnation that table's {@link Destination#incarnation()}
 * @param since the position of its snapshot, once its rows are loaded
 * @param renames what the engine notes of the copy's names for its columns and its key. A target stores it unread. Null if nothing is known.
 */
public record TableProgress(
        Phase phase,
        boolean created,
        String shape,
        String lineage,
        String copy,
        String incarnation,
        @Nullable String since,
        @Nullable String renames) {
    private static final String JUST_ALTERED = "altered";

    /** How far a table has come. */
    public enum Phase {
        /** It cannot be replicated as it is. The others go on without it. */
        BLOCKED,
        /** Any rows at the target are from a load that has not finished. */
        LOADING,
        /** Its rows are loaded, and its indexes may not be built. */
        INDEXING,
        FOLLOWING,
        /** Its rows are to be replaced in one commit. Until then it gets no changes. */
        RELOADING,
        /** The same, but only the rows that differ. */
        REPAIRING,
        /** Only ever asked for: the rows of its changes in the quarantine are to be fetched from the source. */
        RETRYING,
        /** Only ever asked for: a reload at which a history, or a hub, goes without the changes that wait for it. */
        SKIPPING,
        /** The source no longer has it, and its copy stays as it last was. */
        DROPPED;

        public boolean isReload() {
            return this == RELOADING || this == REPAIRING;
        }

        /** Whether a request is one of {@code refresh}, and not of a repair or a retry. */
        public static boolean isRefresh(@Nullable Phase asked) {
            return asked == RELOADING || asked == SKIPPING;
        }
    }

    /** With the shape, the name and the incarnation that the two tables have now, and no lineage. */
    public static TableProgress of(Destination destination, Phase phase, boolean created, @Nullable String since) {
        return new TableProgress(
                phase,
                created,
                destination.table().shape(),
                "",
                destination.name().dotted(),
                destination.incarnation(),
                since,
                null);
    }

    /** Whether the rows of the target's table are the replication's own. */
    public boolean hasCopy() {
        return !copy.isEmpty();
    }

    /** Whether it waits for a reload, and the log no longer leads on from its rows. */
    public boolean isCutOffFromLog() {
        return phase == Phase.RELOADING && since == null;
    }

    public TableProgress withShape(String newShape, String newLineage) {
        return new TableProgress(phase, created, newShape, newLineage, copy, incarnation, since, renames);
    }

    public TableProgress withRenames(@Nullable String present) {
        return new TableProgress(phase, created, shape, lineage, copy, incarnation, since, present);
    }

    /** For one that has the rows of the snapshot at this position. */
    public TableProgress withSnapshot(String position) {
        return new TableProgress(
                phase, created, shape, position.equals(since) ? lineage : "", copy, incarnation, position, renames);
    }

    /** For one whose rows no longer lead up to the log. */
    public TableProgress withoutSnapshot() {
        return new TableProgress(phase, created, shape, "", copy, incarnation, null, renames);
    }

    public TableProgress in(Phase newPhase) {
        return new TableProgress(newPhase, created, shape, lineage, copy, incarnation, since, renames);
    }

    /** With the name and the incarnation that its copy has now. */
    public TableProgress at(Destination destination) {
        return new TableProgress(
                phase, created, shape, lineage, destination.name().dotted(), destination.incarnation(), since, renames);
    }

    /** For the time between an alteration and the next look at the copy, which may be another incarnation for it. */
    public TableProgress justAltered() {
        return withIncarnation(JUST_ALTERED);
    }

    /** Whether the target's table is the one that this is the state of, and not a later one of its name. */
    public boolean isOf(Destination destination) {
        return incarnation.equals(destination.incarnation())
                || (incarnation.equals(JUST_ALTERED) && destination.exists());
    }

    public TableProgress withIncarnation(String other) {
        return new TableProgress(phase, created, shape, lineage, copy, other, since, renames);
    }
}
