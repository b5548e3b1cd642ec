package millrace.api.target;

import java.util.List;
import java.util.Map;
import millrace.api.data.Commit;
import millrace.api.data.Table;
import millrace.api.sync.Desk;

/** One connection, which applies changes inside one target transaction at a time. One thread at a time calls it. */
public interface Applier extends AutoCloseable {
    /**
     * Adds the steps, in order, to the open transaction. Where the target disagrees with a change it compensates, if the
     * table's mapping allows: an insert of a row that exists updates it, an update of a missing row inserts it, and a
     * delete of a missing row is dropped.
     *
     * <p>A failure of the kind {@code REJECTED} undoes these steps and nothing before them. After any other failure only
     * {@link #rollBack} may be called.
     *
     * @return the compensations made, by table
     */
    Map<Table, Tally> apply(List<Step> steps);

    /** The same as a last try. A refused change is set aside if its mapping says so. Otherwise the failure names it, and is final. */
    Map<Table, Tally> applyOrExplain(List<Step> steps);

    /**
     * Adds the batches to the open transaction only if each row is as its change expects, so that nothing is compensated or
     * fetched. If it returns false, for that or any other reason, only {@link #rollBack} may be called. The caller then uses
     * {@link #apply}, which meets the cause again.
     */
    default boolean applyIfAgreed(List<Step.Batch> batches) {
        return false;
    }

    /**
     * Commits the open transaction, which may be empty, together with its position. That also removes every mark.
     *
     * @param durable whether to wait until this commit, and so every earlier one on any connection, would survive a
     *     crash of the target
     */
    void commit(Commit reached, Ledger ledger, boolean durable);

    /** Commits the open transaction together with its mark, and leaves the position as it is. */
    void commitShare(Mark mark, Ledger ledger);

    /** Undoes the open transaction. Fails if the connection is lost. */
    void rollBack();

    /** If not, the refusal of later steps ends the whole transaction, by a failure whose cause is of the kind {@code REJECTED}. */
    boolean hasSavepoints();

    /** For a two-way replication's own statements in the open transaction. */
    Desk desk();

    /** Opens one more connection, for applying beside this one. Any thread may call this. */
    Applier sibling();

    /** Whether a sibling waits, directly or through other sessions, for a lock of this one's open transaction. */
    boolean holdsUpSibling();

    /** Undoes the open transaction, and ends the siblings' connections. The ownership can then start another applier. */
    @Override
    void close();

    /** One that works on the steps before another applies them. It has to see them all, so it takes no share of a unit. */
    abstract class Filter implements Applier {
        protected final Applier applier;

        protected Filter(Applier applier) {
            this.applier = applier;
        }

        @Override
        public void commit(Commit reached, Ledger ledger, boolean durable) {
            applier.commit(reached, ledger, durable);
        }

        @Override
        public void commitShare(Mark mark, Ledger ledger) {
            throw undivided();
        }

        @Override
        public boolean hasSavepoints() {
            return applier.hasSavepoints();
        }

        @Override
        public Desk desk() {
            return applier.desk();
        }

        @Override
        public void rollBack() {
            applier.rollBack();
        }

        @Override
        public Applier sibling() {
            throw undivided();
        }

        private IllegalStateException undivided() {
            return new IllegalStateException("a unit that passes " + getClass().getSimpleName() + " is never divided");
        }

        @Override
        public boolean holdsUpSibling() {
            return false;
        }

        @Override
        public void close() {
            applier.close();
        }
    }
}
