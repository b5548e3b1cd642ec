package millrace.postgres.capture;

import java.util.List;
import java.util.Map;
import millrace.api.data.Row;
import millrace.api.data.Table;

/**
 * Where each of a table's cells is in the tuples of one description in the log.
 *
 * @param sources for each of the table's columns, its place in a logged tuple, or -1
 * @param forms for each logged column, the tag that its values must carry, or {@link #ANY_FORM} if it is not wanted
 * @param fills for each of the table's columns that the tuples lack, its one cell
 * @param needed the columns whose values the tuples must not leave out
 * @param labels of the enum columns whose values have to be checked
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
record RelationMap(
        Table table, int[] sources, byte[] forms, Map<Integer, Row> fills, List<Integer> needed, List<Labels> labels) {
    static final byte ANY_FORM = 0;

    /** A column as the log describes it. */
    record LoggedColumn(String name, long type, int modifier, boolean identifies) {}
}
