package millrace.api.data;

import java.util.ArrayList;
import java.util.List;

/** The names in staging tables, which are those of IBM SQL Replication where it has one. */
public final class Ibmsnap {
    public static final String PREFIX = "ibmsnap_";
    public static final String CD_PREFIX = "cd_";
    public static final String UOW_TABLE = "ibmsnap_uow";

    public static final Column UOWID = column("uowid", Sequence.TYPE);
    public static final Column COMMITSEQ = column("commitseq", Sequence.TYPE);
    public static final Column INTENTSEQ = column("intentseq", Sequence.TYPE);
    public static final Column OPERATION = column("operation", ValueType.text(1));
    public static final Column LOGMARKER = time("logmarker");
    public static final Column LLOGMARKER = time("llogmarker");
    public static final Column HLOGMARKER = time("hlogmarker");

    /** The columns, before-images among them, that the log left out of a change, each as {@link #listed}, after one more comma. */
    public static final Column UNSENT = column("unsent", ValueType.TEXT);

    /** Y in a D row that makes one update with the I row after it. */
    public static final Column MOVED = column("moved", ValueType.text(1));

    /** How many of the source's rows a group of a base aggregate has. */
    public static final Column ROWS = column("rows", ValueType.integer(Long.SIZE));

    /** Where the transaction ends in the source's log. */
    public static final Column POSITION = column("position", ValueType.TEXT);

    /** The first columns of a CD and of a CCD. Then come the data, any before-images, and unless it is condensed the remarks. */
    public static final List<Column> CD = List.of(UOWID, INTENTSEQ, OPERATION);

    public static final List<Column> CCD = List.of(COMMITSEQ, INTENTSEQ, OPERATION, LOGMARKER);
    public static final List<Column> REMARKS = List.of(UNSENT, MOVED);
    /**
     * The operation of a CD's row for a cascade. It stands for all rows with its values in the columns that {@link #UNSENT} lists.
     * They are deleted, unless it is {@link #MOVED}: then they take the values of the next such row.
     */
    public static final String CASCADE = "C";

    /** The operation of a row that ends all before it, in a CCD that has no key and is in no register. */
    public static final String TRUNCATION = "T";

    public static final String BEFORE_IMAGE = "x";

    public static final List<Column> UOW = List.of(
            UOWID,
            COMMITSEQ,
            LOGMARKER,
            column("authid", ValueType.text(128)),
            column("apply_qual", ValueType.text(128)),
            column("rej_code", ValueType.text(1)),
            POSITION);

    private Ibmsnap() {}

    /** All of a history's columns. Its data may be NULL, as in a D row. */
    public static List<Column> layout(TableKind.History kind, List<Column> data, boolean remarks) {
        List<Column> columns = new ArrayList<>(kind instanceof TableKind.Cd ? CD : CCD);
        for (String prefix : kind.beforeImages() ? List.of("", BEFORE_IMAGE) : List.of("")) {
            data.forEach(
                    column -> columns.add(new Column(prefix + column.name(), column.type(), true, column.generated())));
        }
        columns.addAll(remarks ? REMARKS : List.of());
        return columns;
    }

    /** What follows the prefix in the name of a table's CD, unless the user has chosen that. */
    public static String inCdName(Table table) {
        return ((table.inDefaultSchema() ? "" : table.name().schema() + "_")
                        + table.name().name())
                .replace('.', '_');
    }

    /** A column's name as {@link #UNSENT} has it. */
    public static String listed(String column) {
        return column.replace("%", "%25").replace(",", "%2C") + ",";
    }

    public static boolean lists(String unsent, String column) {
        return unsent.contains("," + listed(column));
    }

    private static Column time(String name) {
        return column(name, ValueType.time(ValueType.Kind.TIMESTAMP, 6));
    }

    private static Column column(String name, ValueType type) {
        return new Column(PREFIX + name, new Portable(type), true, false);
    }
}
