package millrace.engine.view;

import static java.util.Objects.requireNonNullElse;

import com.dynatrace.hash4j.hashing.HashStream64;
import com.dynatrace.hash4j.hashing.Hashing;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Lens;
import millrace.api.data.Netting;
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
 */
final class View implements Lens {
    final Rules rules;
    final Table table;

    private final Source source;
    private final Scripts scripts;
    private final boolean mapsAfter;
    private final boolean witnesses;
    private final boolean completesRekeyed;
    private final Layout sourceLayout;
    private final Layout targetLayout;
    private final Map<String, Table> siblings;
    private final Gaps gaps;
    private final ChangeMapper mapper;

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
        Table seen = origin.through(
                this,
                rules.columns(),
                rules.placesOf(origin.keyInOrder()),
                rules.recipe().shape(origin.shape()),
                origin.references().stream().map(this::seen).toList());
        this.gaps = new Gaps(source, origin);
        TableKind kind = options.kindOrCopy();
        this.completesRekeyed = !kind.appends() && source.canFetch();
        // The copy has what a script made of each row. Only its own key keeps a delete in doubt from finding another.
        boolean trustsOldRows = origin.fullBeforeImages()
                && !(rules.filtersByMoreThanKey()
                        && scripts.overrides(Hook.BEFORE_MAPPING)
                        && kind.isCopy()
                        && !origin.key().isEmpty()
                        && options.key() == null);
        this.table = rules.filtersByMoreThanKey() && !trustsOldRows
                ? seen.withNetChanges(Netting.UPDATES_AND_DELETES)
                : seen;
        this.mapper = new ChangeMapper(rules, table, kind, trustsOldRows, gaps);
        this.sourceLayout = Rules.layoutOf(origin, rules.excluded());
        this.targetLayout = new Layout(
                table,
                requireNonNullElse(options.as(), Layout.nameOf(origin)),
                options::nameOf,
                identity(options),
                Set.of());
    }

    /** The source's key and the file's. Empty if the source has none, which stands for all columns. */
    private List<Integer> identity(TableOptions options) {
        List<String> named = table.key().isEmpty() ? List.of() : requireNonNullElse(options.key(), List.of());
        return Stream.concat(table.key().stream(), named.stream().map(table.columnNames()::indexOf))
                .filter(column -> column >= 0)
                .distinct()
                .toList();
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

    @Override
    public boolean filters() {
        return rules.where() != null;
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
        return scripts.isEmpty() ? mapper.map(logged, logged) : scripts.asReader(() -> mapWithEvents(logged));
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
        RowChange mapped = given.isAborted() ? null : mapper.map(resultOf(given), logged);
        if (mapped == null || !mapsAfter) {
            return mapped;
        }
        Draft target = new Draft(targetLayout, mapped, row -> {
            Row whole = gaps.fill(logged.newRow(), logged);
            return row.filledFrom(rules.project(whole, whole, logged));
        });
        scripts.afterMapping(given.seal(), target);
        return target.isAborted() ? null : resultOf(target);
    }

    private RowChange resultOf(Draft draft) {
        if (completesRekeyed) {
            draft.completeIfRekeyed();
        }
        return draft.result();
    }
}
