package millrace.stage;

import java.util.Optional;
import millrace.api.connector.Address;
import millrace.api.connector.Connector;
import millrace.api.connector.Stage;
import millrace.sql.StageEngine;

/** Opens a stage in a database of any {@link StageEngine}. */
public final class SqlStages implements Stage.Opener {
    @Override
    public Optional<Stage> open(Connector engine, Address address) {
        return engine instanceof StageEngine stages ? Optional.of(new SqlStage(stages, address)) : Optional.empty();
    }
}
