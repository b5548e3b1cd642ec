package millrace.engine.kind;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Bytes;
import millrace.api.data.Portable;
import millrace.api.data.Row;
import millrace.api.data.Slabs;
import millrace.api.data.Table;
import millrace.api.data.TableKind;
import org.jspecify.annotations.Nullable;

/** An aggregate's numbers by group, and the span of commit times that they cover. Each spelling is a group until they are united. */
final class Sums {
    /** All of a base aggregate's are held at once, and appended in each cycle. */
    static final int MOST_GROUPS = 200_000;

    private final Table table;
    private final TableKind.Aggregate kind;

    private final AggregateForm form;
    private final List<Formula> formulas;

    private final Map<ByteBuffer, List<Figure>> groups = new LinkedHashMap<>();
    private long earliest = Long.MAX_VALUE;
    private long latest = Long.MIN_VALUE;

    /** Whether they start from an emptied table, and so replace any that they are added to. */
    private boolean startAnew;

    Sums(Table table) {
        this.table = table;
        this.kind = (TableKind.Aggregate) table.kind();
        this.form = (AggregateForm) requireNonNull(table.derivation());
        this.formulas = form.formulas();
    }

    /** How many groups and single values it holds. */
    int size() {
        return groups.size()
                + groups.values().stream()
                        .flatMap(List::stream)
                        .mapToInt(Figure::size)
                        .sum();
    }

    long latest() {
        return latest;
    }

    /** Takes a change's share, which is a row of the aggregate's own table. */
    void add(Row row) {
        take(row);
    }

    /** The same for a row that nothing will take away again: a loaded one's share, or stored totals. */
    void addSettled(Row row) {
        take(row).forEach(Figure::settle);
    }

    private List<Figure> take(Row row) {
        int times = table.columns().size() - 2;
        earliest = Math.min(earliest, timeIn(row, times));
        latest = Math.max(latest, timeIn(row, times + 1));
        List<@Nullable Object> cells = new ArrayList<>();
        for (int column = kind.groups().size(); column < times; column++) {
            cells.add(table.value(row, column));
        }
        return add(groupOf(row), figuresOf(cells));
    }

    private List<Figure> figuresOf(List<@Nullable Object> cells) {
        Iterator<@Nullable Object> each = cells.iterator();
        List<Figure> figures = new ArrayList<>(formulas.size());
        formulas.forEach(formula -> figures.add(formula.read(each)));
        return figures;
    }

    /** For a base aggregate's changes, when its table is truncated. */
    void empty(long epochMicros) {
        groups.clear();
        startAnew = true;
        latest = Math.max(latest, epochMicros);
    }

    void add(Sums other) {
        if (other.startAnew) {
            empty(other.latest);
        }
        other.groups.forEach((group, figures) ->
                add(group, figures.stream().map(Figure::copy).toList()));
        earliest = Math.min(earliest, other.earliest);
        latest = Math.max(latest, other.latest);
    }

    private ByteBuffer groupOf(Row row) {
        Bytes cells = new Bytes(row.size());
        for (int column = 0; column < kind.groups().size(); column++) {
            if (table.columns().get(column).type() instanceof Portable) {
                Portable.write(cells, inOneSpelling(table.value(row, column)));
            } else {
                cells.writeCell(row, row.cell(column));
            }
        }
        return ByteBuffer.wrap(cells.toArray());
    }

    /** A number has no zeros at its end, and zero has no sign. */
    private static @Nullable Object inOneSpelling(@Nullable Object value) {
        if (value instanceof BigDecimal number) {
            return new BigDecimal(number.stripTrailingZeros().toPlainString());
        }
        if (value instanceof Float number) {
            return number + 0.0f;
        }
        return value instanceof Double number ? (Object) (number + 0.0) : value;
    }

    /** Brings a base aggregate's totals up to date. */
    void advanceBy(Sums changes) {
        int known = groups.size();
        add(changes);
        if (changes.startAnew || groups.size() > known) {
            unite();
        }
    }

    /** For after {@link #addSettled}. */
    void uniteSettled() {
        unite();
        groups.values().forEach(figures -> figures.forEach(Figure::settle));
    }

    /** Makes one of the groups that the source takes for equal. It has the first spelling that still counts rows. */
    private void unite() {
        List<List<ByteBuffer>> sets = Spellings.equalOnes(form, List.copyOf(groups.keySet()));
        for (List<ByteBuffer> equal : sets) {
            ByteBuffer spelling = equal.stream()
                    .filter(group -> rowsIn(requireNonNull(groups.get(group))).isPositive())
                    .findFirst()
                    .orElse(equal.get(0));
            List<List<Figure>> figures = equal.stream()
                    .map(group -> requireNonNull(groups.remove(group)))
                    .toList();
            figures.forEach(each -> add(spelling, each));
        }
    }

    private static Figure.Sum rowsIn(List<Figure> figures) {
        return (Figure.Sum) figures.get(figures.size() - 1);
    }

    private long timeIn(Row row, int column) {
        return Portable.epochMicros((LocalDateTime) requireNonNull(table.value(row, column)));
    }

    private List<Figure> add(ByteBuffer group, List<Figure> figures) {
        List<Figure> held = groups.putIfAbsent(group, figures);
        for (int place = 0; held != null && place < figures.size(); place++) {
            held.get(place).add(figures.get(place));
        }
        if (kind.base() && groups.size() > MOST_GROUPS) {
            throw ReplicationException.stop(new Problem(
                    table.name(),
                    "its base aggregate has more than 200,000 groups",
                    "group by fewer columns, or keep a copy or a change aggregate"));
        }
        return held == null ? figures : held;
    }

    /** The rows of a change aggregate. */
    List<Row> changes() {
        return rows(earliest, latest);
    }

    /** The rows of a base aggregate. With no group left, one row of none says so. */
    List<Row> totalsAt(long epochMicros) {
        groups.values().removeIf(figures -> rowsIn(figures).isZero());
        if (!groups.values().stream().allMatch(figures -> rowsIn(figures).isPositive())) {
            throw ReplicationException.stop(new Problem(
                    table.name(),
                    "one of its groups has lost a row that it never had",
                    "have a script that sets a column of the aggregate call setBefore too, on updates and deletes. Otherwise "
                            + Problem.RELOAD));
        }
        if (!groups.values().stream().flatMap(List::stream).allMatch(Figure::settle)) {
            throw ReplicationException.stale(
                    table.name(),
                    "a group has lost its least or its greatest value, and the log does not have the next");
        }
        if (groups.isEmpty()) {
            Bytes none = new Bytes(0);
            kind.groups().forEach(group -> none.writeInt(Row.NULL));
            add(
                    ByteBuffer.wrap(none.toArray()),
                    figuresOf(Collections.nCopies(table.columns().size(), null)));
        }
        latest = epochMicros;
        return rows(epochMicros, epochMicros);
    }

    private List<Row> rows(long low, long high) {
        List<Row> rows = new ArrayList<>(groups.size());
        Bytes cells = new Bytes(256);
        Slabs slabs = new Slabs();
        groups.forEach((group, figures) -> {
            cells.write(group.array(), group.arrayOffset(), group.limit());
            figures.forEach(figure -> figure.write(cells));
            Portable.write(cells, Portable.time(low));
            Portable.write(cells, Portable.time(high));
            rows.add(slabs.take(cells));
        });
        return rows;
    }
}
