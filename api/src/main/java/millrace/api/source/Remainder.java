package millrace.api.source;

import java.util.List;
import millrace.api.data.Table;
import org.jspecify.annotations.Nullable;

/**
 * What a source has beside its tables' rows, and a target needs to take over from it.
 *
 * @param uncopied in words, each thing that the user has to bring over
 * @param own more of it in the source's terms, for a target of the same engine
 */
public record Remainder(
        List<ForeignKey> foreignKeys, List<Counter> counters, List<String> uncopied, Definition.@Nullable Own own) {
    /**
     * Columns are indexes into each table's, pair by pair.
     *
     * @param actions its ON DELETE and ON UPDATE clauses, in standard SQL
     * @param timing its DEFERRABLE and NOT VALID clauses in PostgreSQL's words, or nothing
     */
    public record ForeignKey(
            String name,
            Table child,
            List<Integer> columns,
            Table parent,
            List<Integer> parentColumns,
            String actions,
            String timing) {
        /** The same between two tables that have those columns at the same places. */
        public ForeignKey between(Table otherChild, Table otherParent) {
            return new ForeignKey(name, otherChild, columns, otherParent, parentColumns, actions, timing);
        }

        /** Whether a change to a parent's row changes its children. */
        public boolean cascades() {
            return actions.contains("CASCADE") || actions.contains("SET ");
        }
    }

    /**
     * A column that numbers new rows, and the next number that it would give.
     *
     * @param sequence as SQL names it, if the numbers come from one that others may use too
     */
    public record Counter(
            Table table,
            int column,
            long next,
            long step,
            @Nullable String sequence) {
        public Counter at(Table otherTable, int otherColumn) {
            return new Counter(otherTable, otherColumn, next, step, sequence);
        }
    }
}
