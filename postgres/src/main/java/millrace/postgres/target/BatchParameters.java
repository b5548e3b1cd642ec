package millrace.postgres.target;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.target.Step.Batch;
import millrace.postgres.values.ArrayParameter;
import millrace.postgres.values.Carriers;
import org.jspecify.annotations.Nullable;

/** Turns a batch's rows into one array for each of a statement's inputs, without decoding a value. */
final class BatchParameters {
    private BatchParameters() {}

    static List<Object> of(Batch batch, TargetTable table, BatchSql sql, Carriers carriers) throws SQLException {
        List<RowChange> changes = batch.changes();
        Map<BatchSql.Part, @Nullable ArrayParameter[]> byPart = new EnumMap<>(BatchSql.Part.class);
        List<Object> arrays = new ArrayList<>();
        for (BatchSql.Input input : sql.inputs()) {
            if (input.part() == BatchSql.Part.SWEPT) {
                arrays.add(arrays.get(0));
                continue;
            }
            boolean flags = input.part() == BatchSql.Part.KEEP;
            Row sample = input.part() == BatchSql.Part.OLD
                    ? changes.get(0).identity()
                    : changes.get(0).newRow();
            int cell = sample.cell(input.column().index());
            long guess = Math.min((long) (sample.next(cell) - cell) * changes.size(), 2 << 20);
            ArrayParameter array = new ArrayParameter(
                    carriers.of(flags ? "integer" : input.column().wire()), changes.size(), (int) guess);
            byPart.computeIfAbsent(input.part(), unused -> new ArrayParameter[table.width()])[
                    input.column().index()] = array;
            arrays.add(array);
        }
        @Nullable ArrayParameter[] olds = byPart.get(BatchSql.Part.OLD);
        @Nullable ArrayParameter[] news = byPart.get(BatchSql.Part.NEW);
        @Nullable ArrayParameter[] keeps = byPart.get(BatchSql.Part.KEEP);
        for (RowChange change : changes) {
            if (olds != null) {
                spread(change.identity(), olds, null, table);
            }
            if (news != null) {
                spread(change.newRow(), news, keeps, table);
            }
        }
        return arrays;
    }

    private static void spread(
            Row row,
            @Nullable ArrayParameter[] values,
            @Nullable ArrayParameter @Nullable [] keeps,
            TargetTable table) {
        int cell = row.start();
        for (int column = 0; column < values.length; column++) {
            ArrayParameter value = values[column];
            if (value != null) {
                value.add(row, cell);
                boolean absent = row.length(cell) == Row.ABSENT;
                ArrayParameter keep = keeps == null ? null : keeps[column];
                if (keep != null) {
                    keep.add(absent ? 1 : 0);
                } else if (absent) {
                    throw leftOut(table.destination().table(), column);
                }
            }
            cell = row.next(cell);
        }
    }

    static ReplicationException leftOut(Table table, int column) {
        return ReplicationException.stop(Problem.schemaChange(
                table.name(),
                "a change in the log lacks the column "
                        + table.columns().get(column).name() + ", which the target needs"));
    }
}
