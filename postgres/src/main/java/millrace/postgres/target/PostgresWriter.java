package millrace.postgres.target;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.data.Truncation;
import millrace.api.target.Step.Batch;
import millrace.postgres.session.SqlStates;
import millrace.postgres.values.ArrayParameter;
import millrace.postgres.values.Carriers;
import millrace.sql.BatchWriter;
import millrace.sql.Sql;
import millrace.sql.Update;
import org.jspecify.annotations.Nullable;

/**
 * Writes large batches of inserts by COPY, runs of tiny batches by a {@link RowLoop}, and all else as statements over
 * arrays that are sent without waiting.
 */
final class PostgresWriter implements BatchWriter {
    /** COPY costs two round trips of its own. */
    private static final int WORTH_A_COPY = 500;

    /** Each number of runs in one trip is another text for the server to keep prepared. */
    private static final int FEW_RUNS = 8;

    private static final long KEEP_PLANS_NANOS = Duration.ofSeconds(5).toNanos();

    private final Connection connection;
    private final Statements statements;
    private final Carriers carriers;
    private final Pipeline pipeline;
    private final CopyInserts copy;
    private final boolean defers;
    private final boolean mayLoop;

    /** Null when it is not known. */
    private @Nullable PlannerMode mode;

    private boolean deferring;
    private long plansKeptSince = System.nanoTime();

    PostgresWriter(Connection connection, Map<Table, TargetTable> tables, boolean mayLoop) {
        this.connection = connection;
        this.statements = new Statements(tables);
        this.carriers = new Carriers(connection);
        this.pipeline = new Pipeline(connection);
        this.copy = new CopyInserts(connection);
        this.defers = tables.values().stream().anyMatch(TargetTable::defers);
        this.mayLoop = mayLoop;
    }

    @Override
    public Image prepare(List<Batch> given) throws SQLException {
        List<Batch> batches = new ArrayList<>(given.size());
        for (Batch batch : given) {
            batches.add(encoded(batch));
        }
        RowLoop loop = mayLoop ? RowLoop.of(batches, statements) : null;
        if (loop != null) {
            return () -> send(loop);
        }
        List<Image> images = new ArrayList<>(batches.size());
        for (Batch batch : batches) {
            images.add(prepare(batch, statements.shape(batch)));
        }
        return () -> {
            for (Image image : images) {
                image.send();
            }
        };
    }

    private Image prepare(Batch batch, BatchShape shape) {
        TargetTable table = statements.table(batch.table());
        if (shape.equals(BatchShape.PLAIN_INSERT)
                && batch.changes().size() >= WORTH_A_COPY
                && CopyInserts.suits(table)) {
            return () -> copy(table, batch.changes());
        }
        BatchParameters rows = new BatchParameters(statements.of(batch.table(), shape), batch.changes());
        return () -> send(rows);
    }

    private Batch encoded(Batch batch) throws SQLException {
        return statements.table(batch.table()).encoded(batch);
    }

    private void copy(TargetTable table, List<RowChange> inserts) throws SQLException {
        if (!copy.isOpenFor(table)) {
            endCopy();
            deferConstraints();
            pipeline.send();
            copy.open(table);
        }
        copy.add(inserts);
    }

    private void send(BatchParameters rows) throws SQLException {
        BatchSql sql = rows.sql();
        String counting = sql.counting();
        if (counting == null) {
            int least = sql.mayFindNothing() ? 0 : 1;
            pipeline.expect(Arrays.stream(list(rows)).allMatch(found -> found >= least && found <= 1));
            return;
        }
        List<Object> arrays = checkedArrays(rows);
        plan(sql.mode());
        pipeline.add(
                counting,
                arrays.isEmpty() ? List.of(rows.rows()) : arrays,
                sql.mayFindNothing() ? Pipeline.ANY_COUNT : rows.rows());
    }

    private void send(RowLoop loop) throws SQLException {
        for (int number = 0; number < loop.statements().size(); number++) {
            pipeline.add(
                    loop.declareCursor(number), checkedArrays(loop.statements().get(number)), Pipeline.ANY_COUNT);
        }

        plan(PlannerMode.LOOP);
        pipeline.add(loop.declareTurns(), carried(List.of(loop.turns())), Pipeline.ANY_COUNT);
        pipeline.add(loop.run(), List.of(), Pipeline.ANY_COUNT);
    }

    @Override
    public boolean insert(List<Batch> pieces) throws SQLException {
        for (Batch piece : pieces) {
            prepare(encoded(piece), BatchShape.PLAIN_INSERT).send();
        }
        return flush();
    }

    /** Each COPY costs the server about a millisecond, to set up a thousand slots. */
    @Override
    public int loadBatchBytes() {
        return 8 << 20;
    }

    @Override
    public int[] write(Batch given) throws SQLException {
        Batch batch = encoded(given);
        return list(new BatchParameters(statements.of(batch.table(), statements.shape(batch)), batch.changes()));
    }

    private int[] list(BatchParameters rows) throws SQLException {
        List<Object> arrays = checkedArrays(rows);
        plan(rows.sql().mode());
        pipeline.send();
        int[] found = new int[rows.rows()];
        for (int change : Sql.list(
                connection, rows.sql().listing(), row -> row.getInt(1), BatchSql.numbered(found.length, arrays))) {
            if (change == BatchSql.RENUMBERED) {
                throw new SQLException(
                        "its GENERATED ALWAYS identity column changed, which only SET GENERATED BY DEFAULT allows",
                        "22000");
            }
            found[change]++;
        }
        return found;
    }

    @Override
    public boolean hasDisagreed() {
        return !pipeline.isAsExpected();
    }

    @Override
    public boolean flush() throws SQLException {
        endCopy();
        return pipeline.finish();
    }

    @Override
    public void empty(List<Truncation.Emptied> emptied) throws SQLException {
        empty(emptied, true);
    }

    @Override
    public void deleteAll(List<Table> tables) throws SQLException {
        empty(Truncation.Emptied.whole(tables), false);
    }

    @Override
    public void finish() throws SQLException {
        Sql.execute(connection, PlannerMode.RESET);
        connection.commit();
    }

    @Override
    public void planFreely() throws SQLException {
        endCopy();
        deferConstraints();
        plan(PlannerMode.SEARCH);
        pipeline.send();
    }

    private void empty(List<Truncation.Emptied> emptied, boolean mayTruncate) throws SQLException {
        planFreely();
        Emptying.run(connection, emptied, statements, mayTruncate);
    }

    @Override
    public void checkDeferred() throws SQLException {
        if (defers) {
            endCopy();
            deferring = false;
            pipeline.add("SET CONSTRAINTS ALL IMMEDIATE", List.of(), Pipeline.ANY_COUNT);
        }
    }

    @Override
    public void reset() {
        copy.cancel();
        pipeline.reset();
        carriers.forget();
        mode = null;
        deferring = false;
    }

    @Override
    public boolean commit(Update guard, List<Update> rest) throws SQLException {
        deferring = false;
        // An error is the only way to keep the server from running the COMMIT that is already on its way.
        pipeline.add(
                "WITH guard AS (" + guard.sql() + " RETURNING 1) SELECT 1 / count(*) FROM guard",
                guard.runs().get(0),
                Pipeline.ANY_COUNT);
        try {
            for (Update update : rest) {
                add(update);
            }
            pipeline.add("COMMIT", List.of(), Pipeline.ANY_COUNT);
            pipeline.send();
            return true;
        } catch (SQLException e) {
            if (SqlStates.DIVISION_BY_ZERO.equals(e.getSQLState())) {
                return false;
            }
            throw e;
        }
    }

    private void add(Update update) throws SQLException {
        if (update.runs().size() > FEW_RUNS) {
            pipeline.send();
            Sql.batch(connection, update);
            return;
        }
        for (List<Object> run : update.runs()) {
            pipeline.add(update.sql(), run, Pipeline.ANY_COUNT);
        }
    }

    /** Also readies the connection for a statement that writes. */
    private List<Object> checkedArrays(BatchParameters rows) throws SQLException {
        endCopy();
        deferConstraints();
        List<Object> arrays = carried(rows.arrays());
        if (rows.sql().unfit() != null) {
            pipeline.send();
            FitCheck.run(connection, rows.sql(), rows.rows(), arrays);
        }
        return arrays;
    }

    private List<Object> carried(List<ArrayParameter> arrays) throws SQLException {
        try {
            for (ArrayParameter array : arrays) {
                array.carriedBy(carriers);
            }
        } catch (SQLException e) {
            // Looking up a carrier fails if a statement in the background has, and that one says why.
            pipeline.send();
            throw e;
        }
        return List.copyOf(arrays);
    }

    /** The driver allows nothing else on a connection while a COPY is open. */
    private void endCopy() throws SQLException {
        pipeline.expect(copy.end());
    }

    private void plan(PlannerMode wanted) throws SQLException {
        if (mode != wanted) {
            mode = wanted;
            pipeline.add(wanted.statement, List.of(), Pipeline.ANY_COUNT);
        }
        if (System.nanoTime() - plansKeptSince > KEEP_PLANS_NANOS) {
            plansKeptSince = System.nanoTime();
            pipeline.send();
            Sql.execute(connection, "DISCARD PLANS");
        }
    }

    /** The source checked them after whole statements or transactions, and its log does not say where those ended. */
    private void deferConstraints() throws SQLException {
        if (defers && !deferring) {
            deferring = true;
            pipeline.add("SET CONSTRAINTS ALL DEFERRED", List.of(), Pipeline.ANY_COUNT);
        }
    }
}
