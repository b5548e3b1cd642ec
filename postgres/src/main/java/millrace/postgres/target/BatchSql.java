package millrace.postgres.target;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import millrace.api.target.Step.Action;
import millrace.postgres.session.Quote;
import org.jspecify.annotations.Nullable;

/**
 * The statements for one shape of batch on one table. Each takes the batch as one binary array for each column, and
 * unnests them side by side into the relation {@code s}.
 */
final class BatchSql {
    /** Stands for a change to an identity column that cannot be made. */
    static final int RENUMBERED = -1;

    /** A query may select 1,664 columns, of which a few are not inputs. */
    private static final int MOST_INPUTS = 1_650;

    private static final String NUMBERS = "generate_series(0, ? - 1) AS n";

    /** What one array parameter holds. */
    enum Part {
        /** A column of the images by which rows are found. */
        OLD,
        /** The key once more, for one sweep of its index. */
        SWEPT,
        NEW,
        /** 1 where a column of the new row is absent, and 0 where it is not. */
        KEEP
    }

    record Input(Part part, TargetColumn column) {
        String alias() {
            return part.name().toLowerCase(Locale.ROOT) + column.index();
        }

        String value() {
            return "s." + alias() + column.cast();
        }
    }

    private final TargetTable table;
    private final BatchShape shape;
    private final List<Input> finding = new ArrayList<>();
    private final List<Input> setting = new ArrayList<>();
    private final List<Input> inputs = new ArrayList<>();
    private final @Nullable String counting;
    private final @Nullable String unfit;

    BatchSql(TargetTable table, BatchShape shape) {
        this.table = table;
        this.shape = shape;
        Action action = shape.action();
        if (action != Action.INSERT || shape.looksForKeys()) {
            table.identity().forEach(column -> finding.add(new Input(Part.OLD, column)));
        }
        if (!action.deletes()) {
            table.columns().stream()
                    .filter(column -> !shape.absentInAll().get(column.index()))
                    .filter(column -> action != Action.UPDATE || !table.isKey(column))
                    .forEach(column -> setting.add(new Input(Part.NEW, column)));
        }
        inputs.addAll(finding);
        inputs.addAll(setting);
        setting.stream().filter(this::mayKeep).forEach(input -> inputs.add(new Input(Part.KEEP, input.column())));
        if (shape.mode() == PlannerMode.SWEEP) {
            inputs.add(new Input(Part.SWEPT, finding.get(0).column()));
        }
        counting = countingStatement();
        unfit = unfitQuery();
    }

    /** The parameters of a statement that numbers its rows. */
    static Object[] numbered(int rows, List<Object> arrays) {
        return Stream.concat(Stream.of(rows), arrays.stream()).toArray();
    }

    TargetTable table() {
        return table;
    }

    boolean mayFindNothing() {
        return shape.action().mayFindNothing();
    }

    /** A query for the rows that the arrays hold. */
    String rowsFromArrays() {
        return unnested(false);
    }

    /** Whether its inputs do not fit in one query, as the old and the new row of a wide table with no key may not. */
    boolean isTooWide() {
        return inputs.size() > MOST_INPUTS;
    }

    PlannerMode mode() {
        return shape.mode();
    }

    /** The parameters in order. A statement that numbers its rows takes their number first. */
    List<Input> inputs() {
        return inputs;
    }

    /** A statement whose row count equals the batch's size only if all went well, or null if there is none. */
    @Nullable
    String counting() {
        return counting;
    }

    /** A numbering query for a value that its column cannot hold: the input's place, and the value. Null if all fit. */
    @Nullable
    String unfit() {
        return unfit;
    }

    /** A numbering statement that returns a change's number once for each row that it found, or {@link #RENUMBERED}. */
    String listing() {
        String from = table.destination().key().isEmpty() ? pairedWithRows() : "(" + source(true) + ")";
        String found = table.destination().key().isEmpty() ? "t.ctid = s.place AND t.tableoid = s.part" : sameKey();
        if (isDelete()) {
            return "DELETE FROM " + rows() + " USING " + from + " s WHERE " + found + " RETURNING s.n";
        }
        if (sameNumbers().isEmpty()) {
            return updateListing(from, found);
        }
        // The sweep's parameter has to stand once, so the second branch does without it.
        String renumbered =
                (table.destination().key().isEmpty() ? found : keyEquality()) + " AND NOT (" + sameNumbers() + ")";
        return "WITH batch AS " + from + ", kept AS (" + updateListing("batch", found + " AND " + sameNumbers()) + "), "
                + reinsert(renumbered) + " SELECT n FROM kept UNION ALL SELECT n FROM gone";
    }

    private String updateListing(String from, String found) {
        return assignments().isEmpty()
                ? "SELECT s.n FROM " + from + " s JOIN " + rows() + " ON " + found
                : update(from, found) + " RETURNING s.n";
    }

    private @Nullable String countingStatement() {
        String from = "(" + source(false) + ")";
        if (shape.action() == Action.INSERT) {
            return insertInto(
                            setting.stream().map(input -> input.column().name()).toList())
                    + setting.stream().map(Input::value).collect(joining(", ")) + " FROM " + from + " s"
                    + (shape.looksForKeys() ? " WHERE " + noRowWhere(keyEquality()) : "");
        }
        if (!table.copy().keyIsUnique() || !shape.nullInSome().isEmpty()) {
            return null;
        }
        if (isDelete()) {
            return "DELETE FROM " + rows() + " USING " + from + " s WHERE " + sameKey();
        }
        if (assignments().isEmpty()
                || (shape.action() == Action.MOVE && !sameNumbers().isEmpty())) {
            return null;
        }
        return update(from, sameKey() + (sameNumbers().isEmpty() ? "" : " AND " + sameNumbers()));
    }

    private String update(String from, String found) {
        return "UPDATE " + rows() + " SET " + assignments() + " FROM " + from + " s WHERE " + found;
    }

    private String assignments() {
        return setting.stream()
                .filter(input -> !input.column().alwaysIdentity())
                .map(input -> input.column().name() + " = " + newValue(input))
                .collect(joining(", "));
    }

    /** Holds if the row's GENERATED ALWAYS identity columns keep their values. Empty if none is written. */
    private String sameNumbers() {
        return setting.stream()
                .filter(input -> input.column().alwaysIdentity())
                .map(input -> "t." + input.column().name() + " = " + newValue(input))
                .collect(joining(" AND "));
    }

    /** No UPDATE may set such a column, but an INSERT may. Where the delete could cascade, the row is refused instead. */
    private String reinsert(String found) {
        if (table.destination().linked()) {
            return "gone AS (SELECT " + RENUMBERED + " AS n FROM batch s JOIN " + rows() + " ON " + found + ")";
        }
        Map<String, String> values = new LinkedHashMap<>();
        table.columns().forEach(column -> values.put(column.name(), "t." + column.name()));
        table.copy().others().stream()
                .map(other -> Quote.name(other.name()))
                .forEach(name -> values.put(name, "t." + name));
        setting.forEach(input -> values.put(input.column().name(), newValue(input)));
        String aliases =
                IntStream.range(0, values.size()).mapToObj(place -> "v" + place).collect(joining(", "));
        return "gone (n, " + aliases + ") AS (DELETE FROM " + rows() + " USING batch s WHERE " + found
                + " RETURNING s.n, " + String.join(", ", values.values()) + "), back AS ("
                + insertInto(List.copyOf(values.keySet())) + aliases + " FROM gone)";
    }

    private String rows() {
        return table.relation().rows() + " t";
    }

    private String insertInto(List<String> columns) {
        return "INSERT INTO " + Quote.name(table.relation().name())
                + (columns.isEmpty() ? "" : " (" + String.join(", ", columns) + ") OVERRIDING SYSTEM VALUE")
                + " SELECT ";
    }

    private String newValue(Input input) {
        return mayKeep(input)
                ? "CASE s.keep" + input.column().index() + " WHEN 1 THEN t."
                        + input.column().name() + " ELSE " + input.value() + " END"
                : input.value();
    }

    private String sameKey() {
        TargetColumn key = finding.get(0).column();
        return keyEquality() + (shape.mode() == PlannerMode.SWEEP ? " AND t." + key.name() + " = ANY (?)" : "");
    }

    /** A move onto a key that is taken finds nothing, where it has to look. */
    private String keyEquality() {
        if (shape.action() != Action.MOVE || !shape.looksForKeys()) {
            return equality(finding);
        }
        String hasNewKey = equality(
                setting.stream().filter(input -> table.isKey(input.column())).toList());
        // A kept row has no new key.
        return hasNewKey.isEmpty()
                ? equality(finding)
                : equality(finding) + " AND (" + hasNewKey + " OR " + noRowWhere(hasNewKey) + ")";
    }

    private String noRowWhere(String condition) {
        return "NOT EXISTS (SELECT FROM " + rows() + " WHERE " + condition + ")";
    }

    private String equality(List<Input> key) {
        return key.stream().map(this::equality).collect(joining(" AND "));
    }

    /** Only a batch that has a NULL in a column of its key pays for matching one. */
    private String equality(Input input) {
        String equal = input.column().comparable() + " " + input.column().equality() + " " + input.value();
        return shape.nullInSome().get(input.column().index())
                ? "(" + equal + " OR num_nulls(" + input.column().comparable() + ", " + input.value() + ") = 2)"
                : equal;
    }

    /**
     * Pairs the k-th change that looks for an image with the k-th row that has it. Images are compared as text, which
     * is exact for NULLs and floats and exists for types with no equality. One plain column narrows the scan first.
     */
    private String pairedWithRows() {
        String wanted = finding.stream().map(Input::value).collect(joining(", ", "ROW(", ")::text COLLATE \"C\""));
        String held = finding.stream()
                .map(input -> "t." + input.column().name())
                .collect(joining(", ", "ROW(", ")::text COLLATE \"C\""));
        String probe = finding.stream()
                .filter(input -> input.column().probeRank() > 0
                        && !shape.nullInSome().get(input.column().index()))
                .max(Comparator.comparingInt(input -> input.column().probeRank()))
                .map(input -> " WHERE " + input.column().comparable() + " IN (SELECT " + input.value() + " FROM s)")
                .orElse("");
        String ranked = "SELECT *, row_number() OVER (PARTITION BY image) AS rank FROM ";
        String paired = "SELECT * FROM (" + ranked + "s) s JOIN (" + ranked
                + "(SELECT t.ctid AS place, t.tableoid AS part, " + held
                + " AS image FROM " + table.relation().rows() + " t" + probe
                + " OFFSET 0) t WHERE image IN (SELECT image FROM s)) t USING (image, rank)";
        boolean apart = isTooWide() && shape.mode() != PlannerMode.LOOP;
        return "(WITH s AS MATERIALIZED (SELECT s.*, " + wanted + " AS image FROM ("
                + (apart ? unnested(NUMBERS, finding) : source(true)) + ") s) "
                + (apart ? withNewRows(paired) : paired) + ")";
    }

    /** Joins the inputs that {@code s} has no room for. */
    private String withNewRows(String paired) {
        return "SELECT * FROM (SELECT n, place, part FROM (" + paired + ") p) p JOIN ("
                + unnested(
                        "generate_series(0, (SELECT count(*)::int FROM s) - 1) AS n",
                        inputs.subList(finding.size(), inputs.size()))
                + ") fresh USING (n)";
    }

    private @Nullable String unfitQuery() {
        StringBuilder places = new StringBuilder();
        StringBuilder values = new StringBuilder();
        for (int place = 0; place < inputs.size(); place++) {
            Input input = inputs.get(place);
            if (input.part() != Part.KEEP && input.column().check() != null) {
                String when = " WHEN " + input.column().unfit("s." + input.alias()) + " THEN ";
                places.append(when).append(place);
                values.append(when).append("s.").append(input.alias()).append("::text");
            }
        }
        return places.isEmpty()
                ? null
                : "SELECT * FROM (SELECT CASE" + places + " END AS place, left(CASE" + values + " END, 60) FROM ("
                        + unnested(true) + ") s) s WHERE place IS NOT NULL LIMIT 1";
    }

    /** The query for {@code s}: the whole batch, or in a loop the one row whose turn it is. */
    private String source(boolean numbered) {
        return shape.mode() == PlannerMode.LOOP
                ? inputs.stream()
                        .map(input -> ", " + RowLoop.ROW + "." + input.alias() + " AS " + input.alias())
                        .collect(joining("", "SELECT 0 AS n", ""))
                : unnested(numbered);
    }

    private String unnested(boolean numbered) {
        return unnested(numbered || inputs.isEmpty() ? NUMBERS : null, inputs);
    }

    private static String unnested(@Nullable String numbers, List<Input> some) {
        return Stream.concat(
                        Stream.ofNullable(numbers),
                        some.stream()
                                .filter(input -> input.part() != Part.SWEPT)
                                .map(input -> "unnest(?) AS " + input.alias()))
                .collect(joining(", ", "SELECT ", ""));
    }

    private boolean mayKeep(Input input) {
        return shape.absentInSome().get(input.column().index());
    }

    private boolean isDelete() {
        return shape.action().deletes();
    }
}
