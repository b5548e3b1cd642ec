package millrace.sql.plain;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.target.Step;
import millrace.api.target.Step.Batch;
import millrace.sql.Sql;
import millrace.sql.match.Copy;
import millrace.sql.match.Written;
import org.jspecify.annotations.Nullable;

/** A batch that goes to the work table, and is then joined with the copy by its key. */
final class Joined {
    private final Connection connection;
    private final Sql.Action staging;
    private final String looking;
    private final String changing;
    private final int rows;

    private Joined(Connection connection, Sql.Action staging, String looking, String changing, int rows) {
        this.connection = connection;
        this.staging = staging;
        this.looking = looking;
        this.changing = changing;
        this.rows = rows;
    }

    /** Null unless the batch is large, may be written in any order, keeps its keys, and has the same columns in each row. */
    static @Nullable Joined of(Connection connection, Flavor flavor, Bulk bulk, Copy copy, Batch batch)
            throws SQLException {
        List<RowChange> changes = batch.changes();
        boolean sets = batch.action() == Step.Action.UPDATE || batch.action() == Step.Action.MOVE;
        if (changes.size() < bulk.fewestRows()
                || copy.isMultiset()
                || batch.ordered()
                || RowByRow.hasNullKey(copy, batch)
                || (batch.action() == Step.Action.MOVE
                        && changes.stream().anyMatch(change -> change.before() != null))) {
            return null;
        }
        List<Written> columns = sets ? present(copy, changes) : copy.identity();
        if (columns.isEmpty()
                || (sets
                        && !copy.keeping(copy.columns().stream()
                                        .filter(column -> columns.contains(column) && !column.inKey())
                                        .toList())
                                .isEmpty())) {
            return null;
        }
        Sql.Action staging = bulk.stage(copy, columns, changes, sets ? RowChange::newRow : RowChange::identity);
        if (staging == null) {
            return null;
        }
        StringJoiner found = new StringJoiner(" AND ");
        Map<String, String> values = new LinkedHashMap<>();
        for (int place = 0; place < columns.size(); place++) {
            Written column = columns.get(place);
            if (column.inKey()) {
                found.add(String.join(
                        " AND ", RowByRow.equalities(flavor, copy, column, "t." + column.name(), "s.c" + place)));
            }
            if (!column.inKey()
                    || batch.action() == Step.Action.MOVE
                    || columns.size() == copy.identity().size()) {
                values.put(column.name(), "s.c" + place);
            }
        }
        return new Joined(
                connection,
                staging,
                "SELECT s.n FROM " + Bulk.WORK + " s JOIN " + copy.name() + " t ON " + found,
                sets ? bulk.update(copy.name(), values, found.toString()) : bulk.delete(copy.name(), found.toString()),
                changes.size());
    }

    /** For each change, how many rows have its key. */
    int[] look() throws SQLException {
        staging.run();
        int[] found = new int[rows];
        Sql.each(connection, looking, row -> found[row.getInt(1)]++);
        return found;
    }

    int[] lookAndChange() throws SQLException {
        int[] found = look();
        if (Arrays.stream(found).anyMatch(count -> count > 0)) {
            Sql.update(connection, changing);
        }
        return found;
    }

    /** Returns how many rows it found in all. */
    int change() throws SQLException {
        staging.run();
        return Sql.update(connection, changing);
    }

    /** The columns that no new row leaves out, or none if the rows differ in that. */
    private static List<Written> present(Copy copy, List<RowChange> changes) {
        BitSet absent = changes.get(0).newRow().marked(Row.ABSENT);
        for (RowChange change : changes) {
            Row row = change.newRow();
            if (absent.isEmpty()
                    ? change.hasAbsentCell()
                    : !row.marked(Row.ABSENT).equals(absent)) {
                return List.of();
            }
        }
        return copy.columns().stream()
                .filter(column -> !absent.get(column.index()))
                .toList();
    }
}
