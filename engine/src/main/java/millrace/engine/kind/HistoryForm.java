package millrace.engine.kind;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Bytes;
import millrace.api.data.Cascade;
import millrace.api.data.Column;
import millrace.api.data.Edit;
import millrace.api.data.Event;
import millrace.api.data.Ibmsnap;
import millrace.api.data.Operation;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.data.TableKind;
import millrace.api.data.TableName;
import millrace.api.source.Definition;
import millrace.api.source.Source;
import millrace.engine.setup.TableOptions;
import org.jspecify.annotations.Nullable;

/** A CD or a CCD. A change of key, and any update in a table with none, is a D of the old row and an I of the new. */
final class HistoryForm extends Form {
    private final TableKind.History kind;
    private final Table table;
    private final List<Integer> keyInOrder;
    private final int[] key;
    private final List<Column> data = new ArrayList<>();
    private final TableOptions options;
    private final Source source;
    private final boolean mayLapse;
    private final HistoryRows rows;

    HistoryForm(
            TableName name,
            Table base,
            List<Integer> keyInOrder,
            TableOptions options,
            String shape,
            Source source,
            boolean mayLapse) {
        super(options.kindOrCopy(), base);
        this.kind = (TableKind.History) options.kindOrCopy();
        this.keyInOrder = keyInOrder;
        this.key = keyInOrder.stream().mapToInt(Integer::intValue).sorted().toArray();
        this.options = options;
        this.source = source;
        this.mayLapse = mayLapse;
        for (Column column : base.columns()) {
            boolean loose = keyInOrder.contains(data.size())
                    && !column.type().collation().isEmpty();
            data.add(new Column(
                    options.nameOf(column.name()),
                    loose ? new Exact(column.type()) : column.type(),
                    true,
                    column.generated()));
        }
        this.rows = new HistoryRows(kind, data);
        this.table = new Table(
                        name,
                        base.inDefaultSchema() || kind instanceof TableKind.Cd,
                        Ibmsnap.layout(kind, data, !kind.isCondensed()),
                        kind.isCondensed() ? ownKey() : List.of(),
                        false,
                        shape,
                        List.of())
                .derived(this);
    }

    @Override
    public List<Integer> key() {
        return keyInOrder;
    }

    @Override
    public boolean mayLapse() {
        return mayLapse;
    }

    @Override
    public Table table() {
        return table;
    }

    private List<Integer> ownKey() {
        return keyInOrder.stream().map(column -> column + kind.firstData()).toList();
    }

    @Override
    public List<Edit> edits(List<Edit> ofBase) {
        List<Edit> edits = new ArrayList<>();
        for (Edit edit : ofBase) {
            if (edit instanceof Edit.Rekey rekey && kind.isCondensed()) {
                edits.add(new Edit.Rekey(
                        rekey.former().stream().map(options::nameOf).toList()));
            } else if (edit instanceof Edit.RenameLabel || edit instanceof Edit.Redefine) {
                edits.add(edit);
            } else {
                edits.addAll(ofColumn(edit, options::nameOf));
                edits.addAll(
                        kind.beforeImages()
                                ? ofColumn(edit, name -> Ibmsnap.BEFORE_IMAGE + options.nameOf(name))
                                : List.of());
            }
        }
        return edits;
    }

    /** What a CD takes when it starts to keep before-images. */
    List<Edit> addingBeforeImages() {
        return data.stream()
                .<Edit>map(column -> new Edit.AddColumn(Ibmsnap.BEFORE_IMAGE + column.name(), null))
                .toList();
    }

    private static List<Edit> ofColumn(Edit edit, UnaryOperator<String> names) {
        if (edit instanceof Edit.DropColumn drop) {
            return List.of(new Edit.DropColumn(names.apply(drop.name())));
        }
        if (edit instanceof Edit.RenameColumn rename) {
            return List.of(new Edit.RenameColumn(names.apply(rename.from()), names.apply(rename.to())));
        }
        if (edit instanceof Edit.AddColumn add) {
            return List.of(new Edit.AddColumn(names.apply(add.name()), add.fill()));
        }
        return edit instanceof Edit.Retype retype
                ? List.of(new Edit.Retype(names.apply(retype.name()), retype.formerDeclaration()))
                : List.of();
    }

    /** One finds the changes after a sequence, and one a key's newest row. */
    @Override
    public List<Definition.Index> indexes(List<Definition.Index> ofBase) {
        List<Definition.Index> indexes = new ArrayList<>(List.of(
                new Definition.Index("sequence", kind instanceof TableKind.Cd ? List.of(0) : List.of(0, 1), false)));
        if (kind instanceof TableKind.Ccd && kind.appends() && key.length > 0) {
            indexes.add(new Definition.Index(
                    "key", Stream.concat(ownKey().stream(), Stream.of(0, 1)).toList(), false));
        }
        return indexes;
    }

    @Override
    public boolean load(Predicate<Consumer<Row>> part, Stamp stamp, Consumer<Row> loaded) {
        HistoryRows own = new HistoryRows(kind, data);
        return part.test(row -> loaded.accept(
                own.of(new HistoryRows.Head(stamp, stamp.nextIntent(), Operation.INSERT, null, false), row, null)));
    }

    @Override
    public void rewrite(RowChange change, Stamp stamp, long intent, Consumer<Event> events) {
        Row before = change.before();
        Row after = change.after();
        if (before != null && before.hasAbsentCell()) {
            requireKey(before);
        }
        boolean moves = before != null && after != null && (key.length == 0 || !before.sameIn(key, after));
        if (after == null || moves) {
            Row old = change.identity();
            events.accept(change(new HistoryRows.Head(stamp, intent, Operation.DELETE, null, moves), old, old));
        }
        if (after != null) {
            Operation operation = moves ? Operation.INSERT : change.operation();
            events.accept(change(
                    new HistoryRows.Head(stamp, intent + 1, operation, after, false),
                    completed(after, operation),
                    moves ? null : before));
        }
    }

    /** A `key` that is not the source's own may be missing from a minimal row image, and no reader could then tell the row. */
    private void requireKey(Row before) {
        for (int column : key) {
            if (before.length(before.cell(column)) == Row.ABSENT) {
                throw ReplicationException.stop(Problem.leftOut(base, column));
            }
        }
    }

    /** A CD cannot work out a cascade's rows, and leaves that to its subscribers. */
    void rewrite(Cascade cascade, Stamp stamp, long intent, Consumer<Event> events) {
        ForeignKeyRows.of(cascade, base).ifPresent(key -> {
            List<Integer> columns = cascade.reference().columns();
            Row to = key.to();
            Operation operation = to == null ? Operation.DELETE : Operation.UPDATE;
            events.accept(new RowChange(
                    table,
                    operation,
                    null,
                    rows.ofCascade(
                            new HistoryRows.Head(stamp, intent, operation, null, to != null), key.from(), columns),
                    stamp.transaction()));
            if (to != null) {
                events.accept(new RowChange(
                        table,
                        operation,
                        null,
                        rows.ofCascade(new HistoryRows.Head(stamp, intent + 1, operation, null, false), to, columns),
                        stamp.transaction()));
            }
        });
    }

    private RowChange change(HistoryRows.Head head, Row image, @Nullable Row before) {
        return new RowChange(
                table,
                head.operation(),
                null,
                rows.of(head, image, before),
                head.stamp().transaction());
    }

    /**
     * A condensed CCD is a table's net state, so it fetches what the log left out of a row under a new key, as a copy would. Any other
     * lists that, since the source's value may be a later one.
     */
    private Row completed(Row after, Operation operation) {
        if (!kind.isCondensed() || operation != Operation.INSERT || rows.unsent(after, null) == null) {
            return after;
        }
        Row current = fetchBase(after, source);
        return current == null ? after : after.filledFrom(current);
    }

    /** A row that is gone from the source keeps its place, with NULL for what is not known. */
    @Override
    public Row fetch(Row own, Source from) {
        int first = own.cell(kind.firstData());
        int end = own.cell(kind.firstData() + data.size());
        Row current = fetchBase(new Row(own.bytes(), first, end), from);
        Bytes cells = new Bytes(own.size());
        cells.write(own.bytes(), own.start(), first - own.start());
        if (current == null) {
            data.forEach(column -> cells.writeInt(Row.NULL));
        } else {
            cells.write(current.bytes(), current.start(), current.size());
        }
        cells.write(own.bytes(), end, own.end() - end);
        return cells.asRow();
    }
}
