package millrace.stage;

import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import millrace.api.connector.Address;
import millrace.api.connector.ReplicationException;
import millrace.api.connector.Stage;
import millrace.api.data.Column;
import millrace.api.data.Sequence;
import millrace.api.source.Source;
import millrace.sql.Dialect;
import millrace.sql.Link;
import millrace.sql.StageEngine;
import millrace.sql.history.StageTables;
import org.jspecify.annotations.Nullable;

/** The staging tables in one database. */
final class SqlStage implements Stage {
    private static final String ROLE = "stage";

    private final StageEngine engine;
    private final Address address;

    /** How far every subscriber had come at the last pruning. */
    private Sequence appliedBefore = Sequence.ZERO;

    SqlStage(StageEngine engine, Address address) {
        this.engine = engine;
        this.address = address;
    }

    @Override
    public Source subscribe(String name, @Nullable Origin origin) {
        Dialect dialect = engine.dialect(address, ROLE);
        try {
            return new StageSource(new Link(dialect), name, origin);
        } catch (ReplicationException e) {
            dialect.close();
            throw e;
        }
    }

    @Override
    public void register(External external) {
        List<Column> columns = engine.columnsOf(address, external.ccd());
        with(link -> new Registration(link, external).run(columns));
    }

    @Override
    public synchronized Pruned prune(boolean lingering) {
        return with(link -> {
            Pruner pruner = new Pruner(link);
            Sequence applied = pruner.applied();
            Pruned pruned = pruner.run(lingering ? applied.min(appliedBefore) : applied);
            appliedBefore = applied;
            return pruned;
        });
    }

    @Override
    public void retain(Duration retention) {
        with(link -> {
            StageTables tables = new StageTables(link.dialect);
            link.durably("store the retention", () -> {
                tables.create(link.connection);
                tables.retain(link.connection, retention);
            });
            return true;
        });
    }

    @Override
    public Report report() {
        return with(link -> link.transact("measure the stage", () -> new Stocktaking(link).report()));
    }

    private <T> T with(Function<Link, T> work) {
        try (Dialect dialect = engine.dialect(address, ROLE)) {
            return work.apply(new Link(dialect));
        }
    }
}
