package millrace.mysql.source;

import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.util.List;
import millrace.api.connector.Address;
import millrace.api.connector.ReplicationException;
import millrace.api.connector.ReplicationException.Kind;
import millrace.api.data.Table;
import millrace.api.source.Snapshot;
import millrace.api.source.Source;
import millrace.mysql.MysqlConnector;
import millrace.mysql.binlog.Unlogged;
import millrace.testkit.Engine;
import millrace.testkit.TestDatabase;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** DDL that comes between a survey and a statement on one of its tables. */
class MysqlSourceTest {
    private final TestDatabase database = Engine.MARIADB.source();
    private final Source source = new MysqlConnector().source(Address.parse(database.address()), true);

    @AfterEach
    void close() {
        source.close();
        database.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "RENAME TABLE items TO goods",
                "ALTER TABLE items RENAME COLUMN price TO cost",
                "DROP TABLE items"
            })
    void takesADefaultThatIsGoneForAChange(String ddl) {
        Table items = surveyAfter("CREATE TABLE items (id int PRIMARY KEY, price int DEFAULT 5)");
        database.sql(ddl);
        assertFails(Kind.CHANGED, () -> ((Unlogged) source).defaultOf(items, 1));
    }

    @Test
    void triesAgainIfATableToLockIsGone() {
        Table items = surveyAfter("CREATE TABLE items (id int PRIMARY KEY) ENGINE = MyISAM");
        database.sql("RENAME TABLE items TO goods");
        assertFails(Kind.TRANSIENT, () -> source.snapshot(List.of(items), 1));
    }

    @Test
    void triesAgainIfATableToDivideIsGone() {
        Table items = surveyAfter("""
                CREATE TABLE items (id int PRIMARY KEY, photo longblob);
                INSERT INTO items SELECT seq, repeat('x', 1 << 20) FROM seq_1_to_70;
                ANALYZE TABLE items""");
        try (Snapshot snapshot = source.snapshot(List.of(items), 2)) {
            database.sql("RENAME TABLE items TO goods");
            assertFails(Kind.TRANSIENT, () -> snapshot.split(items, 2));
        }
    }

    private Table surveyAfter(String sql) {
        database.sql(sql);
        return source.survey((table, inDefaultSchema) -> true, null).tables().get(0);
    }

    private static void assertFails(Kind kind, ThrowingCallable call) {
        assertThatExceptionOfType(ReplicationException.class)
                .isThrownBy(call)
                .returns(kind, ReplicationException::kind);
    }
}
