package millrace.engine.view;

import java.util.List;
import java.util.stream.Stream;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Netting;
import millrace.api.data.Operation;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.data.TableKind;
import org.jspecify.annotations.Nullable;

/**
 * Takes a change through a mapping's filter and columns. Any thread may use it.
 *
 * <p>Without the whole old row, the log cannot say whether a changed row was inside the filter. A copy then has net changes: an
 * update that ends inside is written whether or not it has the row, and one that ends outside is a delete that may find none.
 */
final class ChangeMapper {
    private final Rules rules;
    private final Table table;
    private final TableKind kind;
    private final boolean trustsOldRows;
    private final Gaps gaps;
    private final List<Formula> formulas;

    /** With {@code trustsOldRows}, an old row tells whether the copy has that row. */
    ChangeMapper(Rules rules, Table table, TableKind kind, boolean trustsOldRows, Gaps gaps) {
        this.rules = rules;
        this.table = table;
        this.kind = kind;
        this.trustsOldRows = trustsOldRows;
        this.gaps = gaps;
        this.formulas = Stream.concat(Stream.ofNullable(rules.where()), rules.computed().values().stream())
                .toList();
    }

    /** {@code logged} is the change before any script had it. */
    @Nullable
    RowChange map(RowChange change, RowChange logged) {
        Row before = change.before();
        Row after = change.after();
        Row whole = after == null ? null : withInputs(after, logged);
        // A row whose values can no longer be had is gone from its key, as a later change will say.
        boolean isIn = whole != null && canFilter(whole) && isInside(whole, change);
        Row old = oldRow(change, isIn);
        if (after == null || whole == null || !isIn) {
            return old == null ? null : change(Operation.DELETE, old, null, change);
        }
        if (old == null) {
            Row entering = entering(whole, change, logged);
            return entering == null ? null : change(Operation.INSERT, null, entering, change);
        }
        return change(Operation.UPDATE, before == null ? null : old, rules.project(after, whole, change), change);
    }

    /** The row to insert, or null if the source no longer has it. */
    private @Nullable Row entering(Row whole, RowChange change, RowChange logged) {
        Row known = kind.appends() ? Gaps.withOldValues(whole, logged) : whole;
        Row row = rules.project(known, known, change);
        if (kind.appends()) {
            // No later change would mend a fetched value. An aggregate minds only its own columns.
            if (kind instanceof TableKind.History && change.operation() != Operation.INSERT && table.lacksValue(row)) {
                throw lacksOldRow();
            }
            return row;
        }
        gaps.confirmStorable(logged);
        if (table.lacksValue(row)) {
            known = gaps.fill(whole, logged);
            row = rules.project(known, known, change);
        }
        return table.lacksValue(row) ? null : row;
    }

    /** What finds the copy's row. Null if it is known to have none. Nothing is computed from a row that may be outside the filter. */
    private @Nullable Row oldRow(RowChange change, boolean endsInside) {
        Row before = change.before();
        // A net insert may stand for a delete too.
        if (change.operation() == Operation.INSERT
                && (endsInside || rules.origin().netting() != Netting.ALL)) {
            return null;
        }
        if (before == null) {
            // An update with no old row has kept its key, and one that ends inside is found by its new row.
            if (!rules.filtersByMoreThanKey()) {
                return endsInside ? change.newRow() : null;
            }
            confirmCopy();
            return endsInside
                    ? change.newRow()
                    : rules.project(change.newRow().only(rules.origin().key()), null, change);
        }
        // Where old rows are not promised, one from a condensed CCD may have values that the copy never had.
        Row known = formulas.isEmpty() || trustsOldRows
                ? before
                : before.only(rules.origin().key());
        if (!canFilter(known)) {
            return rules.project(before, null, change);
        }
        return isInside(known, change) ? rules.project(before, known, change) : null;
    }

    private boolean isInside(Row row, RowChange change) {
        Formula where = rules.where();
        return where == null || Boolean.TRUE.equals(where.of(row, change));
    }

    private boolean canFilter(Row row) {
        Formula where = rules.where();
        boolean can = where == null || where.canRead(row);
        if (!can) {
            confirmCopy();
        }
        return can;
    }

    /** Only a copy can be given a change to a row that it may not have. */
    private void confirmCopy() {
        if (!kind.isCopy()) {
            throw lacksOldRow();
        }
    }

    private ReplicationException lacksOldRow() {
        return ReplicationException.stale(table.name(), "its `where` needs a whole old row, which the log lacks");
    }

    private RowChange change(Operation operation, @Nullable Row before, @Nullable Row after, RowChange cause) {
        return new RowChange(table, operation, before, after, cause.transaction());
    }

    /** The new row with the values that the expressions read, as far as the source still has them. */
    private Row withInputs(Row after, RowChange logged) {
        Row whole = after;
        for (Formula formula : formulas) {
            int lacked = formula.lackedIn(whole);
            if (lacked >= 0 && rules.origin().key().isEmpty()) {
                throw ReplicationException.stop(Problem.leftOut(rules.origin(), lacked));
            }
            if (lacked >= 0) {
                return kind instanceof TableKind.Aggregate
                        ? Gaps.withOldValues(whole, logged)
                        : gaps.fill(whole, logged);
            }
        }
        return whole;
    }
}
