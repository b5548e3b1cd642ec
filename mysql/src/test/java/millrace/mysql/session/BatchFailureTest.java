package millrace.mysql.session;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import millrace.api.connector.ReplicationException.Kind;
import org.junit.jupiter.api.Test;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.export.ExceptionFactory;

/** No cut can be timed to strike between a batch's replies, so the driver's own factory makes the failure. */
class BatchFailureTest {
    @Test
    void aLostLinkIsTriedAgainHoweverOftenABatchWrapsIt() throws SQLException {
        ExceptionFactory driver = new ExceptionFactory(Configuration.parse("jdbc:mariadb://localhost/shop"), null);
        SQLException lost = driver.create("Socket error", "08000");
        SQLException wrapped =
                driver.createBatchUpdate(List.of(), 2, driver.createBatchUpdate(List.of(), 2, new int[2], lost));

        assertThat(Failures.policy(wrapped).kind()).isEqualTo(Kind.TRANSIENT);
        assertThat(Failures.words(wrapped)).isEqualTo("Socket error");
    }
}
