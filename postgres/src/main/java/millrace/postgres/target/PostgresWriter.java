package millrace.postgres.target;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import millrace.api.data.Table;
import millrace.api.data.Truncation;
import millrace.api.target.Step.Action;
import millrace.api.target.Step.Batch;
import millrace.postgres.values.Carriers;
import millrace.sql.BatchWriter;
import millrace.sql.Sql;
import millrace.sql.UnfitValueException;
import org.jspecify.annotations.Nullable;

/** Writes large batches of inserts by COPY, and all else as statements over arrays that are sent without waiting. */
final class PostgresWriter implements BatchWriter {
    /** COPY costs two round trips of its own. */
    private static final int WORTH_A_COPY = 500;

    private static final int MAX_SHAPES_PER_TABLE = 64;
    private static final long KEEP_PLANS_NANOS = Duration.ofSeconds(5).toNanos();

    private final Connection connection;
    private final Map<Table, TargetTable> tables;
    private final Map<Table, Map<BatchShape, BatchSql>> statements = new HashMap<>();
    private final Carriers carriers;
    private final Pipeline pipeline;
    private final CopyInserts copy;
    private final boolean defers;

    /** Null once the transaction that set it may have ended. */
    private @Nullable PlannerMode mode;

    private boolean deferring;
    private long plansKeptSince = System.nanoTime();

    PostgresWriter(Connection connection, Map<Table, TargetTable> tables) {
        this.connection = connection;
        this.tables = tables;
        this.carriers = new Carriers(connection);
        this.pipeline = new Pipeline(connection);
        this.copy = new CopyInserts(connection);
        this.defers = tables.values().stream().anyMatch(TargetTable::defers);
    }

    @Override
    public void send(Batch batch) throws SQLException {
        TargetTable table = table(batch.table());
        int size = batch.changes().size();
        deferConstraints();
        if (batch.action() == Action.INSERT && size >= WORTH_A_COPY && CopyInserts.suits(table)) {
            pipeline.send();
            pipeline.expect(copy.insert(table, batch.changes()) == size);
            return;
        }
        BatchSql sql = sql(batch, table);
        String counting = sql.counting();
        if (counting == null) {
            int least = batch.action() == Action.PURGE ? 0 : 1;
            pipeline.expect(Arrays.stream(write(batch)).allMatch(found -> found >= least && found <= 1));
            return;
        }
        List<Object> arrays = checkedArrays(batch, table, sql);
        plan(sql);
        pipeline.add(
                counting,
                arrays.isEmpty() ? List.of(size) : arrays,
                batch.action() == Action.PURGE ? Pipeline.ANY_COUNT : size);
    }

    @Override
    public int[] write(Batch batch) throws SQLException {
        TargetTable table = table(batch.table());
        BatchSql sql = sql(batch, table);
        List<Object> arrays = checkedArrays(batch, table, sql);
        deferConstraints();
        plan(sql);
        pipeline.send();
        int[] found = new int[batch.changes().size()];
        for (int change : Sql.list(connection, sql.listing(), row -> row.getInt(1), numbered(batch, arrays))) {
            found[change]++;
        }
        return found;
    }

    @Override
    public boolean flush() throws SQLException {
        return pipeline.finish();
    }

    /** The tables go in one statement, so that foreign keys among them are checked only once all are empty. */
    @Override
    public void empty(List<Truncation.Emptied> emptied) throws SQLException {
        List<String> truncated = new ArrayList<>();
        List<String> deleted = new ArrayList<>();
        for (Truncation.Emptied each : emptied) {
            TargetTable table = table(each.table());
            if (each.partitions().isEmpty() && table.truncatable() && !table.defers()) {
                truncated.add(table.relation().rows());
            } else {
                String where = each.partitions().stream()
                        .map(partition -> "(" + partition.condition() + ")")
                        .collect(joining(" OR "));
                deleted.add("d" + deleted.size() + " AS (DELETE FROM "
                        + table.relation().rows() + (where.isEmpty() ? "" : " WHERE " + where) + ")");
            }
        }
        use(PlannerMode.SEARCH);
        pipeline.send();
        if (!truncated.isEmpty()) {
            Sql.execute(connection, "TRUNCATE " + String.join(", ", truncated));
        }
        if (!deleted.isEmpty()) {
            Sql.execute(connection, "WITH " + String.join(", ", deleted) + " SELECT");
        }
    }

    @Override
    public void reset() {
        pipeline.reset();
        carriers.forget();
        committed();
    }

    @Override
    public void committed() {
        mode = null;
        deferring = false;
    }

    /** Servers round and cut silently, so a value is tried against a column of another type before it is sent. */
    private List<Object> checkedArrays(Batch batch, TargetTable table, BatchSql sql) throws SQLException {
        List<Object> arrays;
        try {
            arrays = BatchParameters.of(batch, table, sql, carriers);
        } catch (SQLException e) {
            // Looking up a carrier fails if a statement in the background has, and that one says why.
            pipeline.send();
            throw e;
        }
        String query = sql.unfit();
        if (query != null) {
            pipeline.send();
            for (Map.Entry<Integer, String> unfit : Sql.list(
                    connection, query, row -> Map.entry(row.getInt(1), row.getString(2)), numbered(batch, arrays))) {
                TargetColumn column = sql.inputs().get(unfit.getKey()).column();
                throw new UnfitValueException(column.name(), unfit.getValue(), column.declaration());
            }
        }
        return arrays;
    }

    private void plan(BatchSql sql) throws SQLException {
        use(sql.mode());
        if (System.nanoTime() - plansKeptSince > KEEP_PLANS_NANOS) {
            plansKeptSince = System.nanoTime();
            pipeline.send();
            Sql.execute(connection, "DISCARD PLANS");
        }
    }

    private void use(PlannerMode wanted) throws SQLException {
        if (mode != wanted) {
            mode = wanted;
            pipeline.add(wanted.statement, List.of(), Pipeline.ANY_COUNT);
        }
    }

    /** The source checked them after whole statements or transactions, and its log does not say where those ended. */
    private void deferConstraints() throws SQLException {
        if (defers && !deferring) {
            deferring = true;
            pipeline.add("SET CONSTRAINTS ALL DEFERRED", List.of(), Pipeline.ANY_COUNT);
        }
    }

    private BatchSql sql(Batch batch, TargetTable table) {
        Map<BatchShape, BatchSql> known = statements.computeIfAbsent(batch.table(), unused -> new HashMap<>());
        if (known.size() > MAX_SHAPES_PER_TABLE) {
            known.clear();
        }
        return known.computeIfAbsent(BatchShape.of(batch, table), shape -> new BatchSql(table, shape));
    }

    private TargetTable table(Table table) {
        return requireNonNull(tables.get(table));
    }

    private static Object[] numbered(Batch batch, List<Object> arrays) {
        return Stream.concat(Stream.of(batch.changes().size()), arrays.stream()).toArray();
    }
}
