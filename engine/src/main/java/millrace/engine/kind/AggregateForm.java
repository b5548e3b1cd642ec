package millrace.engine.kind;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Bytes;
import millrace.api.data.Column;
import millrace.api.data.Edit;
import millrace.api.data.Event;
import millrace.api.data.Ibmsnap;
import millrace.api.data.Operation;
import millrace.api.data.Portable;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.data.Slabs;
import millrace.api.data.Table;
import millrace.api.data.TableKind;
import millrace.api.data.TableName;
import millrace.api.data.ValueType;
import millrace.api.source.Definition;
import millrace.api.source.Evolution;
import millrace.api.source.Source;
import millrace.engine.setup.TableOptions;
import org.jspecify.annotations.Nullable;

/** An aggregate. A change becomes what its old row takes from its group and what its new row adds, for {@link Summing} to sum. */
final class AggregateForm extends Form {

    private final TableKind.Aggregate kind;
    private final Table table;
    private final List<Integer> groups;

    private final TableOptions options;
    private final Source source;
    private final List<Formula> formulas = new ArrayList<>();

    /** The column of each formula, or -1. */
    private final List<Integer> measured = new ArrayList<>();

    private final Bytes cells = new Bytes(256);
    private final Slabs slabs = new Slabs();

    /** The base has the columns that the kind names. */
    AggregateForm(TableName name, Table base, TableOptions options, String shape, Source source) {
        super(options.kindOrCopy(), base);
        this.kind = (TableKind.Aggregate) options.kindOrCopy();
        this.options = options;
        this.source = source;
        this.groups = base.indexesOf(kind.groups());
        List<Column> columns = new ArrayList<>();
        for (int group : groups) {
            Column column = base.columns().get(group);
            // A change aggregate has a row for each spelling, so its column keeps a collation that is part of its type.
            String collation = column.type().collation();
            boolean loose = !kind.base()
                    && !collation.isEmpty()
                    && column.type().declaration().contains(collation);
            columns.add(new Column(
                    options.nameOf(column.name()),
                    loose ? column.type() : new Portable(column.type().portable()),
                    true,
                    false));
        }
        for (TableKind.Measure measure : kind.measures()) {
            int column = measure.column() == null
                    ? -1
                    : base.indexesOf(List.of(measure.column())).get(0);
            measured.add(column);
            formulas.add(new Formula(
                    measure,
                    column < 0
                            ? ValueType.TEXT
                            : base.columns().get(column).type().portable()));
        }
        if (kind.base()) {
            measured.add(-1);
            formulas.add(Formula.ROWS);
        }
        formulas.forEach(formula -> columns.addAll(formula.columns()));
        columns.addAll(List.of(Ibmsnap.LLOGMARKER, Ibmsnap.HLOGMARKER));
        this.table = new Table(name, base.inDefaultSchema(), columns, List.of(), false, shape, List.of()).derived(this);
    }

    /** A base aggregate's last one counts the rows. */
    List<Formula> formulas() {
        return formulas;
    }

    /** See {@link Source#equalityKeys}, for the group column at this place. */
    List<String> equalityKeys(int place, List<String> texts) {
        return source.equalityKeys(base, kind.groups().get(place), texts);
    }

    @Override
    public Table table() {
        return table;
    }

    /** A kind with the names that the base's columns had before these edits. */
    static TableKind before(List<Edit> ofBase, TableKind kind) {
        if (!(kind instanceof TableKind.Aggregate sums)) {
            return kind;
        }
        Map<String, String> former = new HashMap<>();
        for (Edit edit : ofBase) {
            if (edit instanceof Edit.RenameColumn rename) {
                former.put(rename.to(), rename.from());
            }
        }
        return new TableKind.Aggregate(
                sums.base(),
                sums.groups().stream()
                        .map(group -> former.getOrDefault(group, group))
                        .toList(),
                sums.measures().stream()
                        .map(measure -> new TableKind.Measure(
                                measure.name(),
                                measure.function(),
                                former.getOrDefault(measure.column(), measure.column())))
                        .toList());
    }

    /** What becomes of it, given its base's edits. Unless the file {@code followsRenames}, a name that a column takes means other values. */
    Evolution follow(Evolution evolution, List<Edit> ofBase, boolean followsRenames) {
        List<Edit> edits = new ArrayList<>();
        String loss = evolution.loss();
        for (Edit edit : ofBase) {
            String taken = edit instanceof Edit.AddColumn add
                    ? add.name()
                    : edit instanceof Edit.RenameColumn rename ? rename.to() : null;
            if (followsRenames && edit instanceof Edit.RenameColumn rename) {
                if (kind.groups().contains(taken)) {
                    edits.add(new Edit.RenameColumn(options.nameOf(rename.from()), options.nameOf(rename.to())));
                }
            } else if (loss == null && taken != null && kind.columns().contains(taken)) {
                loss = "another column has taken the name " + taken;
            }
        }
        edits.addAll(evolution.edits());
        return new Evolution(evolution.former(), table, edits, loss, evolution.lineage(), evolution.departed());
    }

    @Override
    public List<Edit> edits(List<Edit> ofBase) {
        List<Edit> edits = new ArrayList<>();
        for (Edit edit : ofBase) {
            if (edit instanceof Edit.Retype retype) {
                Stream.concat(
                                kind.groups().stream()
                                        .filter(retype.name()::equals)
                                        .map(options::nameOf),
                                formulas.stream()
                                        .filter(formula -> retype.name()
                                                .equals(formula.measure().column()))
                                        .flatMap(formula ->
                                                formula.columns().stream().map(Column::name)))
                        .forEach(name -> edits.add(new Edit.Retype(name, retype.formerDeclaration())));
            }
        }
        return edits;
    }

    @Override
    public List<Definition.Index> indexes(List<Definition.Index> ofBase) {
        return List.of(new Definition.Index("time", List.of(table.columns().size() - 1), false));
    }

    @Override
    public boolean load(Predicate<Consumer<Row>> part, Stamp stamp, Consumer<Row> rows) {
        Sums sums = new Sums(table);
        boolean whole = part.test(row -> sums.addSettled(share(row, 1, stamp)));
        sums.uniteSettled();
        sums.totalsAt(stamp.transaction().commitEpochMicros()).forEach(rows);
        return whole;
    }

    @Override
    public void rewrite(RowChange change, Stamp stamp, long intent, Consumer<Event> events) {
        Row before = change.before();
        Row after = change.after();
        if (before == null && change.operation() != Operation.INSERT) {
            throw lacksValue();
        }
        events.accept(new RowChange(
                table,
                change.operation(),
                before == null ? null : share(before, -1, stamp),
                after == null ? null : share(before == null ? after : after.filledFrom(before), 1, stamp),
                stamp.transaction()));
    }

    /** A row's share in its group's numbers, with this sign. */
    private Row share(Row row, long sign, Stamp stamp) {
        for (int place = 0; place < groups.size(); place++) {
            Object value = valueOf(row, groups.get(place));
            if (table.columns().get(place).type() instanceof Portable) {
                Portable.write(cells, value);
            } else {
                cells.writeCell(row, row.cell(groups.get(place)));
            }
        }
        for (int place = 0; place < measured.size(); place++) {
            int column = measured.get(place);
            Object value = column < 0 ? true : valueOf(row, column);
            if (!formulas.get(place).admits(value)) {
                throw ReplicationException.stop(new Problem(
                        table.name(),
                        "the column " + base.columns().get(column).name() + " holds " + value
                                + ", which does not suit `"
                                + formulas.get(place).measure() + "`",
                        "correct that value at the source, then " + Problem.RELOAD
                                + (kind.base() ? "" : ", with `--skip-changes`")));
            }
            formulas.get(place).writeShare(cells, value, sign);
        }
        Portable.write(cells, stamp.time());
        Portable.write(cells, stamp.time());
        return slabs.take(cells);
    }

    private @Nullable Object valueOf(Row row, int column) {
        if (row.length(row.cell(column)) == Row.ABSENT) {
            throw lacksValue();
        }
        return base.value(row, column);
    }

    private ReplicationException lacksValue() {
        return ReplicationException.stale(table.name(), "the log lacks a value that its aggregate needs");
    }

    @Override
    public Row fetch(Row own, Source source) {
        return own;
    }
}
