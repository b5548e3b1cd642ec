package millrace.app;

import millrace.embedded.duckdb.DuckConnector;
import millrace.embedded.sqlite.SqliteConnector;
import millrace.jdbc.JdbcConnector;
import millrace.mysql.MysqlConnector;
import millrace.postgres.PostgresConnector;
import millrace.testkit.Engine;
import millrace.testkit.contract.SourceContract;
import millrace.testkit.contract.TargetContract;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

/** The contract suites for each connector but PostgreSQL's, which has them in its own module, and for that one across engines. */
class ContractsTest {
    private static final String XA_INSERT =
            "XA START 'item%1$d'; INSERT INTO items VALUES (%1$d, 'new'); XA END 'item%1$d'; XA PREPARE 'item%1$d'; XA COMMIT 'item%1$d'";

    @Nested
    class MariaDbSource extends SourceContract {
        MariaDbSource() {
            super(new MysqlConnector(), Engine.MARIADB.source());
        }

        @Test
        void handsOverExactlyUnderXaTransactions() {
            assertExactHandOversUnder(XA_INSERT, 25);
        }
    }

    @Nested
    class MysqlSource extends SourceContract {
        MysqlSource() {
            super(new MysqlConnector(), Engine.MYSQL.source());
        }

        @Test
        void handsOverExactlyUnderXaTransactions() {
            assertExactHandOversUnder(XA_INSERT, 5);
        }
    }

    @Nested
    class MariaDbTarget extends TargetContract {
        MariaDbTarget() {
            super(new MysqlConnector(), Engine.MARIADB.source(), new MysqlConnector(), Engine.MARIADB.target());
        }
    }

    @Nested
    class MysqlTarget extends TargetContract {
        MysqlTarget() {
            super(new MysqlConnector(), Engine.MARIADB.source(), new MysqlConnector(), Engine.MYSQL.target());
        }
    }

    @Nested
    class PostgresTarget extends TargetContract {
        PostgresTarget() {
            super(new MysqlConnector(), Engine.MARIADB.source(), new PostgresConnector(), Engine.POSTGRESQL.target());
        }
    }

    @Nested
    class SqliteTarget extends TargetContract {
        SqliteTarget() {
            super(new MysqlConnector(), Engine.MARIADB.source(), new SqliteConnector(), Engine.SQLITE.target());
        }
    }

    @Nested
    class DuckTarget extends TargetContract {
        DuckTarget() {
            super(new MysqlConnector(), Engine.MARIADB.source(), new DuckConnector(), Engine.DUCKDB.target());
        }

        @Override
        protected boolean hasSavepoints() {
            return false;
        }
    }

    @Nested
    class H2Target extends TargetContract {
        H2Target() {
            super(new MysqlConnector(), Engine.MARIADB.source(), new JdbcConnector(), Engine.H2.target());
        }
    }

    @Nested
    class DerbyTarget extends TargetContract {
        DerbyTarget() {
            super(new MysqlConnector(), Engine.MARIADB.source(), new JdbcConnector(), Engine.DERBY.target());
        }

        @Override
        protected boolean readersWaitForWriters() {
            return true;
        }
    }
}
