package millrace.api.target;

import java.util.List;
import millrace.api.data.Reference;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.data.Truncation;

/** One step of a plan for a unit of work. */
public sealed interface Step {
    /**
     * Rows of one table that get the same treatment, and that one statement can take: none depends on the outcome of
     * another. A change's own operation is the first that the unit made to its row, which names its compensation.
     *
     * @param ordered whether a unique constraint may need the rows written in this order
     */
    record Batch(Table table, Action action, List<RowChange> changes, boolean ordered) implements Step {
        /** The same treatment for other rows. */
        public Batch with(List<RowChange> others) {
            return new Batch(table, action, others, ordered);
        }
    }

    /**
     * Empties tables.
     *
     * @param staysReadable whether other connections must be able to read them before the commit. It is then of whole copies.
     */
    record Truncate(Truncation truncation, boolean staysReadable) implements Step {
        public Truncate(Truncation truncation) {
            this(truncation, false);
        }
    }

    /** Carries out a foreign key's action for each of these changes to parent rows, in order. */
    record Propagate(Reference reference, List<RowChange> causes) implements Step {}

    /** Checks the constraints that were deferred, so that the commit which follows cannot be refused. */
    record Check() implements Step {}

    /** What a batch does to each of its rows. */
    enum Action {
        INSERT,
        /** Overwrites the row that has the same key. In a multiset, overwrites one row that equals the before-image. */
        UPDATE,
        /** Overwrites the row that has the before-image's key, key and all. */
        MOVE,
        DELETE,
        /** Deletes a row whose absence is no compensation: it came and went within the unit, or a cascade took it. */
        PURGE,
        /** Deletes a row that came and went under a key that may repeat. One that is there is another, and its loss a compensation. */
        DISPLACE;

        public boolean deletes() {
            return this == DELETE || mayFindNothing();
        }

        /** Whether it is no disagreement that a change finds no row. */
        public boolean mayFindNothing() {
            return this == PURGE || this == DISPLACE;
        }
    }
}
