package millrace.postgres;

import millrace.api.connector.Connector;
import millrace.testkit.Postgres;
import millrace.testkit.contract.SourceContract;
import millrace.testkit.contract.TargetContract;
import org.junit.jupiter.api.Nested;

class PostgresContractTest {
    private static final Connector CONNECTOR = new PostgresConnector();

    @Nested
    class OldestSource extends SourceContract {
        OldestSource() {
            super(CONNECTOR, Postgres.OLDEST.source());
        }
    }

    @Nested
    class NewestSource extends SourceContract {
        NewestSource() {
            super(CONNECTOR, Postgres.NEWEST.source());
        }
    }

    @Nested
    class OldestTarget extends TargetContract {
        OldestTarget() {
            super(CONNECTOR, Postgres.NEWEST.source(), CONNECTOR, Postgres.OLDEST.target());
        }
    }

    @Nested
    class NewestTarget extends TargetContract {
        NewestTarget() {
            super(CONNECTOR, Postgres.OLDEST.source(), CONNECTOR, Postgres.NEWEST.target());
        }
    }
}
