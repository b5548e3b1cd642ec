package millrace.api.data;

import static java.util.Objects.requireNonNullElse;

import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * A table at the source, as it stands over a stretch of the log. Its rows have one cell for each column, in this order.
 * Instances compare by identity, which makes them cheap keys on the hot path.
 */
public final class Table {
    private final TableName name;
    private final boolean inDefaultSchema;
    private final List<Column> columns;
    private final List<Integer> key;
    private final List<Integer> keyInOrder;
    private final int[] keyColumns;
    private final boolean fullBeforeImages;
    private final String shape;
    private final List<Reference> references;
    private final @Nullable Derivation derivation;
    private final @Nullable Lens lens;
    private final TableKind kind;
    private final Netting netting;

    public Table(
            TableName name,
            boolean inDefaultSchema,
            List<Column> columns,
            List<Integer> key,
            boolean fullBeforeImages,
            String shape,
            List<Reference> references) {
        this(name, inDefaultSchema, columns, key, fullBeforeImages, shape, references, null, null, Netting.NONE);
    }

    private Table(
            TableName name,
            boolean inDefaultSchema,
            List<Column> columns,
            List<Integer> key,
            boolean fullBeforeImages,
            String shape,
            List<Reference> references,
            @Nullable Derivation derivation,
            @Nullable Lens lens,
            Netting netting) {
        this.lens = lens;
        this.derivation = derivation;
        this.kind = derivation == null ? TableKind.Plain.COPY : derivation.kind();
        this.netting = kind.isCondensed() ? Netting.ALL : netting;
        this.name = name;
        this.inDefaultSchema = inDefaultSchema;
        this.columns = List.copyOf(columns);
        this.keyInOrder = List.copyOf(key);
        this.key = key.stream().sorted().toList();
        this.keyColumns = this.key.stream().mapToInt(Integer::intValue).toArray();
        this.references = List.copyOf(references);
        this.fullBeforeImages = fullBeforeImages;
        this.shape = shape;
    }

    /** The same, as a table that is made from another. A copy gets net changes if its base does. */
    public Table derived(Derivation how) {
        Table base = how.base();
        return new Table(
                name,
                inDefaultSchema,
                columns,
                keyInOrder,
                fullBeforeImages,
                shape,
                references,
                how,
                null,
                base == null ? Netting.NONE : base.netting);
    }

    /** The same, as one of which the log gives {@linkplain #hasNetChanges net changes}. */
    public Table withNetChanges(Netting more) {
        return new Table(
                name,
                inDefaultSchema,
                columns,
                keyInOrder,
                fullBeforeImages,
                shape,
                references,
                derivation,
                lens,
                netting.or(more));
    }

    /** The same, with these foreign keys. */
    public Table withReferences(List<Reference> others) {
        return new Table(
                name, inDefaultSchema, columns, keyInOrder, fullBeforeImages, shape, others, derivation, lens, netting);
    }

    /** The same table as a lens shows it. */
    public Table through(
            Lens how, List<Column> seen, List<Integer> seenKey, String seenShape, List<Reference> seenReferences) {
        return new Table(
                name, inDefaultSchema, seen, seenKey, fullBeforeImages, seenShape, seenReferences, null, how, netting);
    }

    /** Null unless a mapping filters it, changes its columns, or has a script for its rows. */
    public @Nullable Lens lens() {
        return lens;
    }

    /** The table as the source has it, behind any derivation and any lens. */
    public Table origin() {
        Lens how = base().lens;
        return how == null ? base() : how.origin();
    }

    /** Its source's table as the mapping with this label sees it. */
    public Table seenBy(String mapping) {
        return lens == null ? this : lens.seenBy(mapping);
    }

    /** Null for a table as its source has it. */
    public @Nullable Derivation derivation() {
        return derivation;
    }

    /** The source's table that it is made from. One that is made from none, as a stage's UOW table is, stands for itself. */
    public Table base() {
        return derivation == null ? this : requireNonNullElse(derivation.base(), this);
    }

    public TableKind kind() {
        return kind;
    }

    /** Whether it has any {@link Netting}. */
    public boolean hasNetChanges() {
        return netting != Netting.NONE;
    }

    public Netting netting() {
        return netting;
    }

    /** How many of its first columns a change's old row has. That is all but the logmarker of a point-in-time table. */
    public int dataWidth() {
        return columns.size() - (kind.equals(TableKind.Plain.POINT_IN_TIME) ? 1 : 0);
    }

    /** Those columns of one of its rows. */
    public Row dataOf(Row row) {
        return dataWidth() == columns.size() ? row : new Row(row.bytes(), row.start(), row.cell(dataWidth()));
    }

    /** Whether a row leaves out a value that is not generated, and so the target's to compute. */
    public boolean lacksValue(Row row) {
        return row.hasAbsentCell()
                && row.marked(Row.ABSENT).stream()
                        .anyMatch(column -> !columns.get(column).generated());
    }

    public TableName name() {
        return name;
    }

    /** Whether it belongs in the target's default schema, whatever that is called. */
    public boolean inDefaultSchema() {
        return inDefaultSchema;
    }

    public List<Column> columns() {
        return columns;
    }

    /** Indexes of the columns that are unique after every single change. Empty for a table that is a multiset. */
    public List<Integer> key() {
        return key;
    }

    /** The same columns in the order of the source's index, where {@link #key()} has them in the table's. */
    public List<Integer> keyInOrder() {
        return keyInOrder;
    }

    /** Whether two of its rows have the same bytes in the key. */
    public boolean sameKey(Row one, Row other) {
        return one.sameIn(keyColumns, other);
    }

    /** Whether its key keeps these columns unique. */
    public boolean isUniqueIn(List<Integer> indexes) {
        return !key.isEmpty() && indexes.containsAll(key);
    }

    /** Its foreign keys whose actions come as a {@link Cascade}. */
    public List<Reference> references() {
        return references;
    }

    /** Whether updates and deletes carry the whole old row. If not, they carry its key. */
    public boolean fullBeforeImages() {
        return fullBeforeImages;
    }

    /** The source's fingerprint of the table, stored with the copy. Only the source can read it. */
    public String shape() {
        return shape;
    }

    public List<String> columnNames() {
        return columns.stream().map(Column::name).toList();
    }

    public List<String> namesOf(List<Integer> indexes) {
        return indexes.stream().map(index -> columns.get(index).name()).toList();
    }

    /** Whether it has the other's names at these places. */
    public boolean placesAs(Table other, List<Integer> indexes) {
        return indexes.stream().allMatch(index -> index < columns.size())
                && namesOf(indexes).equals(other.namesOf(indexes));
    }

    /** Fails for a name that it does not have, which a later look at the catalog has found. */
    public List<Integer> indexesOf(List<String> names) {
        List<Integer> indexes = names.stream().map(columnNames()::indexOf).toList();
        if (indexes.contains(-1)) {
            throw new IllegalArgumentException(name + " was altered while its catalog was read");
        }
        return indexes;
    }

    /** The row's value in one column: null if it is NULL or absent. */
    public @Nullable Object value(Row row, int column) {
        int cell = row.cell(column);
        int length = row.length(cell);
        return length < 0 ? null : columns.get(column).type().read(row.bytes(), cell + Row.HEADER, length);
    }

    /** Names a row in a message, as in {@code (id)=(7)}. */
    public String describe(Row row, List<Integer> by) {
        StringJoiner names = new StringJoiner(", ", "(", ")");
        StringJoiner values = new StringJoiner(", ", "(", ")");
        for (int column : by) {
            names.add(columns.get(column).name());
            values.add(show(value(row, column)));
        }
        return names + "=" + values;
    }

    /** A value as a message shows it. */
    public static String show(@Nullable Object value) {
        String text = value instanceof byte[] bytes
                ? "0x" + HexFormat.of().formatHex(bytes, 0, Math.min(bytes.length, 30))
                : String.valueOf(value);
        return (text.length() > 60 ? text.substring(0, 60) + "..." : text).replace("\0", "\\0");
    }

    @Override
    public String toString() {
        return name.toString();
    }
}
