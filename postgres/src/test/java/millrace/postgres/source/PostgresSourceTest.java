package millrace.postgres.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.util.List;
import millrace.api.connector.Address;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Table;
import millrace.api.source.Source;
import millrace.postgres.PostgresConnector;
import millrace.testkit.Postgres;
import millrace.testkit.TestDatabase;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** DDL that comes between a survey and the reading of its tables' definitions. */
class PostgresSourceTest {
    private final TestDatabase database = Postgres.NEWEST.source();
    private final Source source = new PostgresConnector().source(Address.parse(database.address()), true);
    private final List<Table> surveyed;

    PostgresSourceTest() {
        database.sql("CREATE TABLE items (id int PRIMARY KEY, note varchar(20))");
        surveyed = source.survey((table, inDefaultSchema) -> true, null).tables();
    }

    @AfterEach
    void close() {
        source.close();
        database.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ALTER TABLE items RENAME TO goods",
                "ALTER TABLE items RENAME note TO remark",
                "ALTER TABLE items DROP note",
                "ALTER TABLE items ADD price int",
                "ALTER TABLE items ALTER note TYPE varchar(30)",
                "DROP TABLE items"
            })
    void definesNoTableOtherwiseThanItWasSurveyed(String ddl) {
        database.sql(ddl);
        assertThatExceptionOfType(ReplicationException.class)
                .isThrownBy(() -> source.define(surveyed))
                .returns(ReplicationException.Kind.CHANGED, ReplicationException::kind);
    }

    @Test
    void definesATableThatKeptItsColumns() {
        database.sql("ALTER TABLE items ALTER note SET DEFAULT 'none'; CREATE INDEX ON items (note); TRUNCATE items");
        assertThat(source.define(surveyed).get(surveyed.get(0)).indexes()).hasSize(1);
    }
}
