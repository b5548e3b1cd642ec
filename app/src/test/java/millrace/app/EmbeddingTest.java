package millrace.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import millrace.app.embed.Millrace;
import millrace.app.embed.MillraceException;
import millrace.app.embed.Running;
import millrace.testkit.Eventually;
import millrace.testkit.Postgres;
import millrace.testkit.TestDatabase;
import org.junit.jupiter.api.Test;

class EmbeddingTest {
    private static final String ITEMS = "CREATE TABLE items (id int PRIMARY KEY); INSERT INTO items VALUES (1)";

    @Test
    void followsUntilClosedAndGoesOnFromThere() throws InterruptedException {
        try (TestDatabase source = Postgres.NEWEST.source();
                TestDatabase target = Postgres.NEWEST.target()) {
            source.sql(ITEMS);
            Millrace shop = Millrace.between(source.address(), target.address());
            shop.runOnce();
            target.assertEqualTo(source, List.of());

            Running running = shop.start();
            try (running) {
                source.sql("INSERT INTO items VALUES (2)");
                Eventually.holds(() -> target.assertEqualTo(source, List.of()));
                assertThat(shop.status()).extracting(Millrace.Report::state).containsExactly("running");
            }
            running.await();
            assertThat(running.isAlive()).isFalse();

            source.sql("INSERT INTO items VALUES (3)");
            shop.runOnce();
            target.assertEqualTo(source, List.of());
        }
    }

    @Test
    void throwsWhatStopsIt() {
        assertThatThrownBy(() -> Millrace.between("oracle://app:tulip@db/shop", "sqlite:copy.db"))
                .isInstanceOf(MillraceException.class)
                .hasMessageContaining("the source: the address has to start with");
        try (TestDatabase source = Postgres.NEWEST.source();
                TestDatabase target = Postgres.NEWEST.target()) {
            source.sql(ITEMS);
            target.sql(ITEMS);
            try (Running running =
                    Millrace.between(source.address(), target.address()).start()) {
                assertThatThrownBy(running::await)
                        .isInstanceOf(MillraceException.class)
                        .hasMessageContainingAll("items", "Remedy");
            }
        }
    }
}
