package millrace.sql;

import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Commit;
import millrace.api.data.Table;
import millrace.api.sync.Desk;
import millrace.api.target.Applier;
import millrace.api.target.Destination;
import millrace.api.target.Ledger;
import millrace.api.target.Mark;
import millrace.api.target.Step;
import millrace.api.target.Step.Batch;
import millrace.api.target.Tally;
import millrace.api.target.Term;
import millrace.sql.history.Histories;
import org.jspecify.annotations.Nullable;

/**
 * Applies steps hopefully while the target agrees with the source, and carefully where it does not.
 *
 * <p>The hopeful way sends statements without waiting and looks only at their row counts, so agreement costs nothing. A
 * wrong count or a duplicate key undoes the steps, because later statements have run on the wrong state by then. The
 * careful way waits for each batch and compensates before the next. A table that needed it gets it for a while,
 * except for tiny batches, which cost less to repeat than to wait for.
 */
final class SqlApplier implements Applier {
    /** Many steps that fail are tried again in this many parts, so that few of them need a round trip each. */
    private static final int PARTS = 16;

    private final Link link;
    private final ControlTables control;
    private final Term epoch;
    private final Siblings siblings;
    private final BatchWriter writer;
    private final Compensator compensator;
    private final UnfitNulls nulls;
    private final Histories histories;
    private boolean transactionHoldsSteps;
    private boolean knownToSiblings;

    /** The position that each commit has to find stored, where nothing else would show that the target was restored. */
    private @Nullable String expected;

    SqlApplier(Link link, ControlTables control, Term epoch, Siblings siblings, @Nullable String expected) {
        this.expected = expected;
        this.link = link;
        this.control = control;
        this.epoch = epoch;
        this.siblings = siblings;
        this.writer = link.dialect.tables().writer(link.connection);
        this.nulls = new UnfitNulls(link.dialect.tables());
        this.histories = new Histories(link.connection, link.dialect, siblings.feeds);
        this.compensator = new Compensator(link, writer, siblings.destinations, nulls.of(siblings.source), histories);
    }

    @Override
    public Map<Table, Tally> apply(List<Step> steps) {
        return applyFitted(steps, false);
    }

    @Override
    public Map<Table, Tally> applyOrExplain(List<Step> steps) {
        return applyFitted(steps, true);
    }

    @Override
    public boolean applyIfAgreed(List<Batch> batches) {
        if (batches.stream().anyMatch(this::needsCare)) {
            return false;
        }
        try {
            Map<Table, Long> unfit = new HashMap<>();
            List<Batch> fitted = nulls.of(List.<Step>copyOf(batches), unfit).stream()
                    .map(Batch.class::cast)
                    .toList();
            nulls.add(unfit);
            introduceToSiblings();
            transactionHoldsSteps = true;
            return siblings.builders.send(fitted, writer) && writer.flush();
        } catch (SQLException | ReplicationException e) {
            return false;
        }
    }

    private void introduceToSiblings() throws SQLException {
        if (!knownToSiblings) {
            siblings.sessions.add(link.dialect.control().session(link.connection));
            knownToSiblings = true;
        }
    }

    private Map<Table, Tally> applyFitted(List<Step> steps, boolean lastTry) {
        Map<Table, Long> unfit = new HashMap<>();
        List<Step> fitted = nulls.of(steps, unfit);
        Map<Table, Tally> made = transactionHoldsSteps && !link.dialect.hasSavepoints()
                ? applyBeyondRecall(fitted, lastTry)
                : link.get("apply changes", () -> apply(fitted, lastTry));
        nulls.add(unfit);
        link.run("complete a history", () -> histories.complete(steps, writer::planFreely));
        return made;
    }

    /** With no savepoint, a later piece of a transaction cannot be undone by itself, so it gets one careful try. */
    private Map<Table, Tally> applyBeyondRecall(List<Step> steps, boolean lastTry) {
        try {
            return applyCarefully(steps, lastTry || steps.stream().anyMatch(this::quarantines));
        } catch (ReplicationException e) {
            throw e.kind() == ReplicationException.Kind.REJECTED
                    ? new ReplicationException(ReplicationException.Kind.FATAL, String.valueOf(e.getMessage()), e)
                    : e;
        }
    }

    private boolean quarantines(Step step) {
        return step instanceof Batch batch && destination(batch).mapping().quarantines();
    }

    private Destination destination(Batch batch) {
        return requireNonNull(siblings.destinations.get(batch.table()));
    }

    private void applyOrSetAside(Batch batch, Map<Table, Tally> made) {
        new Sieve(link, writer)
                .pass(
                        batch.changes(),
                        changes -> {
                            Map<Table, Tally> converted = new HashMap<>();
                            compensator.apply(batch.with(changes), converted);
                            Tally.addAll(made, converted);
                        },
                        (change, refusal) -> siblings.source.beforeSettingAside(
                                batch.table(),
                                link.get(
                                        "set a change aside",
                                        () -> control.quarantine.add(
                                                link.connection, destination(batch), change, refusal))));
    }

    private Map<Table, Tally> applyCarefully(List<Step> steps, boolean lastTry) {
        Map<Table, Tally> made = new HashMap<>();
        for (Step step : steps) {
            if (lastTry && quarantines(step)) {
                applyOrSetAside((Batch) step, made);
            } else {
                compensator.apply(step, made);
            }
        }
        siblings.suspects.learn(Set.of(), made.keySet());
        return made;
    }

    private Map<Table, Tally> apply(List<Step> steps, boolean lastTry) throws SQLException {
        introduceToSiblings();
        Savepoint start = transactionHoldsSteps ? link.connection.setSavepoint() : null;
        Map<Table, Tally> made = new HashMap<>();
        try {
            if (!applyHopefully(steps, made)) {
                undo(start);
                made = applyInParts(steps, false);
            }
        } catch (ReplicationException e) {
            if (e.kind() != ReplicationException.Kind.REJECTED) {
                throw e;
            }
            undo(start);
            if (!lastTry) {
                throw e;
            }
            made = applyInParts(Pieces.oneByOne(steps), true);
        }
        if (start != null) {
            link.connection.releaseSavepoint(start);
        }
        transactionHoldsSteps = true;
        return made;
    }

    private Map<Table, Tally> applyInParts(List<Step> steps, boolean lastTry) throws SQLException {
        if (steps.size() <= PARTS || !link.dialect.hasSavepoints()) {
            return applyCarefully(steps, lastTry);
        }
        Map<Table, Tally> made = new HashMap<>();
        int size = Math.max(PARTS, (steps.size() + PARTS - 1) / PARTS);
        for (int first = 0; first < steps.size(); first += size) {
            Tally.addAll(made, apply(steps.subList(first, Math.min(first + size, steps.size())), lastTry));
        }
        return made;
    }

    /** Returns false if a table that was thought to agree may need compensation. */
    private boolean applyHopefully(List<Step> steps, Map<Table, Tally> made) {
        Set<Table> careful = new HashSet<>();
        List<Batch> unsent = new ArrayList<>();
        try {
            for (Step step : steps) {
                if (step instanceof Batch batch && !needsCare(batch)) {
                    unsent.add(batch);
                    continue;
                }
                if (!siblings.builders.send(unsent, writer)) {
                    return false;
                }
                unsent.clear();
                if (step instanceof Step.Check) {
                    writer.checkDeferred();
                } else if (!writer.flush()) {
                    return false;
                } else {
                    compensator.apply(step, made);
                }
                if (step instanceof Batch batch) {
                    careful.add(batch.table());
                }
            }
            siblings.suspects.learn(careful, made.keySet());
            return siblings.builders.send(unsent, writer) && writer.flush();
        } catch (SQLException e) {
            if (!link.dialect.isDisagreement(e)) {
                throw link.dialect.translate(e, "apply changes");
            }
            return false;
        }
    }

    private boolean needsCare(Batch batch) {
        return (!Pieces.isTiny(batch) && siblings.suspects.contains(batch.table()))
                || batch.action() == Step.Action.DISPLACE
                || (batch.action() == Step.Action.MOVE && siblings.source.isAheadOfLog(batch.table()));
    }

    private void undo(@Nullable Savepoint start) throws SQLException {
        writer.reset();
        if (start == null) {
            transactionHoldsSteps = false;
            link.connection.rollback();
        } else {
            link.connection.rollback(start);
        }
    }

    @Override
    public void rollBack() {
        link.run("undo changes", () -> undo(null));
        nulls.take();
    }

    @Override
    public void commit(Commit reached, Ledger ledger, boolean asked) {
        boolean durable = asked || histories.areRead();
        if (durable) {
            link.run("commit changes", () -> link.dialect.control().makeDurable(link.connection));
        }
        Update guard = siblings.assist ? control.owner(epoch) : control.position(epoch, reached);
        commit(
                expected == null ? guard : guard.onlyIf("log_position = ?", expected),
                ledger,
                siblings.marked.getAndSet(false) ? control.tables.unmark() : Update.NONE);
        expected = expected == null ? null : reached.position().stored();
        if (durable) {
            link.run("commit changes", () -> link.dialect.control().awaitDurable(link.connection));
        }
    }

    @Override
    public void commitShare(Mark mark, Ledger ledger) {
        siblings.marked.set(true);
        commit(control.owner(epoch), ledger, control.tables.mark(mark));
    }

    /** The guard locks the replication's row, so siblings take turns on the rows after it and cannot deadlock. */
    private void commit(Update guard, Ledger ledger, Update marks) {
        List<Update> rest = new ArrayList<>(control.ledger(ledger));
        rest.add(marks);
        rest.addAll(histories.synchpoints());
        rest.add(control.tables.countUnfit(nulls.take()));
        if (!link.get("commit changes", () -> writer.commit(guard, rest))) {
            throw ControlTables.fenced();
        }
        transactionHoldsSteps = false;
    }

    @Override
    public boolean hasSavepoints() {
        return link.dialect.hasSavepoints();
    }

    @Override
    public Desk desk() {
        return new SqlDesk(link, writer, control.sync, () -> transactionHoldsSteps = true);
    }

    @Override
    public Applier sibling() {
        Link other = new Link(link.dialect);
        siblings.connections.add(other.connection);
        return new SqlApplier(other, control, epoch, siblings, null);
    }

    @Override
    public void close() {
        siblings.connections.forEach(connection -> OpenConnections.end(connection, true));
        rollBack();
        link.run("undo changes", writer::finish);
    }

    @Override
    public boolean holdsUpSibling() {
        return link.get(
                "look for waiting connections",
                () -> link.dialect.control().holdsUp(link.connection, Set.copyOf(siblings.sessions)));
    }
}
