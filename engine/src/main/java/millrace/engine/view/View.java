package millrace.engine.view;

import static java.util.Objects.requireNonNullElse;

import com.dynatrace.hash4j.hashing.HashStream64;
import com.dynatrace.hash4j.hashing.Hashing;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Lens;
import millrace.api.data.Operation;
import millrace.api.data.Reference;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.data.TableKind;
import millrace.api.data.Transaction;
import millrace.api.source.Source;
import millrace.engine.script.Draft;
import millrace.engine.script.Hook;
import millrace.engine.script.Layout;
import millrace.engine.script.Scripts;
import millrace.engine.setup.TableOptions;
import org.jspecify.annotations.Nullable;

/**
 * One mapping's table, and the one way in which its rows are made, for a load, the log and a fetch alike. Any thread may use it.
 *
 * <p>Without the whole old row, the log cannot say whether a changed row was inside the filter. The table then has net changes: an
 * update that ends inside is written whether or not the copy has the row, and one that ends outside is a delete that may find none.
 */
final class View implements Lens {
    final Rules rules;
    final Table table;

    private final Source source;
    private final Scripts scripts;
    private final boolean mapsAfter;
    private final boolean witnesses;
    private final Layout sourceLayout;
    private final Layout targetLayout;
    private final Map<String, Table> siblings;
    private final List<Formula> formulas;
    private final int[] key;
    private final TableKind kind;
    private final Gaps gaps;

    /** Whether an old row tells if the copy has that row. The copy has what a script made of it. */
    private final boolean trustsOldRows;

    /** {@code siblings} has the table of each of the origin's mappings, by label, before any is asked for. With {@code executes}, a script has an execute event. */
    View(
            Rules rules,
            TableOptions options,
            Scripts scripts,
            boolean executes,
            Source source,
            Map<String, Table> siblings) {
        Table origin = rules.origin();
        this.rules = rules;
        this.source = source;
        this.scripts = scripts;
        this.mapsAfter = scripts.overrides(Hook.AFTER_MAPPING);
        this.witnesses = executes && !scripts.isEmpty();
        this.siblings = siblings;
        this.key = origin.key().stream().mapToInt(Integer::intValue).sorted().toArray();
        this.formulas = Stream.concat(Stream.ofNullable(rules.where()), rules.computed().values().stream())
                .toList();
        Table seen = origin.through(
                this,
                rules.columns(),
                rules.placesOf(origin.keyInOrder()),
                rules.recipe().shape(origin.shape()),
                origin.references().stream().map(this::seen).toList());
        this.gaps = new Gaps(source, origin);
        this.kind = options.kindOrCopy();
        this.trustsOldRows = origin.fullBeforeImages()
                && !(rules.filtersByMoreThanKey()
                        && scripts.overrides(Hook.BEFORE_MAPPING)
                        && kind.isCopy()
                        && key.length > 0
                        && options.key() == null);
        this.table = rules.filtersByMoreThanKey() && !trustsOldRows ? seen.withNetChanges() : seen;
        this.sourceLayout = Rules.layoutOf(origin, rules.excluded());
        this.targetLayout = new Layout(
                table, requireNonNullElse(options.as(), Layout.nameOf(origin)), options::nameOf, table.key(), Set.of());
    }

    /** Null for a table that is seen as the source has it. */
    static @Nullable View of(Table table) {
        return (View) table.lens();
    }

    static List<Table> originsOf(Collection<Table> tables) {
        return tables.stream().map(Table::origin).distinct().toList();
    }

    @Override
    public Table origin() {
        return rules.origin();
    }

    @Override
    public boolean keepsColumns() {
        return rules.keepsColumns();
    }

    /** Whether a condition on the origin's rows picks the same rows of the copy. */
    boolean keepsValues() {
        return keepsColumns() && scripts.isEmpty();
    }

    @Override
    public Table seenBy(String mapping) {
        return siblings.getOrDefault(mapping, table);
    }

    /** The label of its mapping. */
    String label() {
        return siblings.keySet().stream()
                .filter(label -> table.equals(siblings.get(label)))
                .findAny()
                .orElseThrow();
    }

    /** Whether a filter or a script has a use for whole old rows, if the source logs them. */
    boolean readsOldRows() {
        return origin().fullBeforeImages() && (rules.where() != null || !scripts.isEmpty());
    }

    /** One of the origin's foreign keys, in the view's columns. The parent's stay those of the row that a cascade carries. */
    Reference seen(Reference own) {
        return new Reference(
                own.child(),
                rules.placesOf(own.columns()),
                own.parent(),
                own.parentColumns(),
                own.onDelete(),
                own.onUpdate());
    }

    /** Null if the row is left out. */
    @Nullable
    Row loaded(Row row) {
        RowChange change = rewrite(RowChange.loaded(origin(), row));
        return change == null ? null : change.after();
    }

    /** The row that the copy should have now under this one's key, or null if it should have none. */
    @Nullable
    Row fetch(Row identity) {
        Row current = source.fetch(origin(), rules.widen(identity));
        Row row = current == null ? null : loaded(current);
        if (row != null
                && !scripts.isEmpty()
                && !table.describe(row, table.key()).equals(table.describe(identity, table.key()))) {
            throw ReplicationException.stale(
                    table.name(), "a row is needed whole, and a script has given it another key");
        }
        return row;
    }

    /** Null if nothing comes of it. */
    @Nullable
    RowChange rewrite(RowChange logged) {
        return scripts.isEmpty() ? map(logged, logged) : scripts.asReader(() -> mapWithEvents(logged));
    }

    /** The transaction for what comes of a change from the log. A mapping event may make something else of it the next time. */
    Transaction transactionOf(RowChange logged) {
        Transaction own = logged.transaction();
        if (!witnesses) {
            return own;
        }
        HashStream64 digest = Hashing.komihash5_0().hashStream();
        for (Row image : new @Nullable Row[] {logged.before(), logged.after()}) {
            digest.putInt(image == null ? Row.NULL : image.size());
            if (image != null) {
                digest.putBytes(image.bytes(), image.start(), image.size());
            }
        }
        return new Transaction(own.id(), own.commitEpochMicros(), own.end(), digest.getAsLong());
    }

    private @Nullable RowChange mapWithEvents(RowChange logged) {
        Draft given = new Draft(sourceLayout, logged, row -> gaps.fill(row, logged));
        scripts.beforeMapping(given);
        RowChange mapped = given.isAborted() ? null : map(given.result(), logged);
        if (mapped == null || !mapsAfter) {
            return mapped;
        }
        Draft target = new Draft(targetLayout, mapped, row -> {
            Row whole = gaps.fill(logged.newRow(), logged);
            return row.filledFrom(rules.project(whole, whole, logged));
        });
        scripts.afterMapping(given.seal(), target);
        return target.isAborted() ? null : target.result();
    }

    /** {@code logged} is the change before any script had it. */
    private @Nullable RowChange map(RowChange change, RowChange logged) {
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
        Row row = rules.project(after, whole, change);
        if (before != null && needsFetchAgain(before, after) && table.lacksValue(row)) {
            gaps.confirmStorable(logged);
            row = rules.project(gaps.fill(whole, logged), whole, change);
        }
        return change(Operation.UPDATE, before == null ? null : old, row, change);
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

    /** A value that was fetched as its row entered the filter is another row's, if this one had left that key by then. */
    private boolean needsFetchAgain(Row before, Row after) {
        return rules.where() != null && kind.isCopy() && source.canFetch() && !before.sameIn(key, after);
    }

    /** What finds the copy's row. Null if it is known to have none. Nothing is computed from a row that may be outside the filter. */
    private @Nullable Row oldRow(RowChange change, boolean endsInside) {
        Row before = change.before();
        // A net insert may stand for a delete too.
        if (change.operation() == Operation.INSERT && (endsInside || !origin().hasNetChanges())) {
            return null;
        }
        if (before == null) {
            // An update with no old row has kept its key, and one that ends inside is found by its new row.
            if (!rules.filtersByMoreThanKey()) {
                return endsInside ? change.newRow() : null;
            }
            confirmCopy();
            return endsInside ? change.newRow() : rules.project(change.newRow().only(origin().key()), null, change);
        }
        // Where old rows are not promised, one from a condensed CCD may have values that the copy never had.
        Row known = formulas.isEmpty() || trustsOldRows ? before : before.only(origin().key());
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
            if (lacked >= 0 && origin().key().isEmpty()) {
                throw ReplicationException.stop(Problem.leftOut(origin(), lacked));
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
