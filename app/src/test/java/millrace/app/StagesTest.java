package millrace.app;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import millrace.api.data.Commit;
import millrace.api.data.Event;
import millrace.api.data.Position;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.source.ChangeStream;
import millrace.api.source.Interest;
import millrace.api.source.Log;
import millrace.api.source.Source;
import millrace.app.file.Place;
import millrace.testkit.Engine;
import millrace.testkit.Eventually;
import millrace.testkit.Product;
import millrace.testkit.TestDatabase;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Stages under load. {@code -Dseed} chooses other transactions. */
class StagesTest {
    private static final String ROWS = "SELECT count(*) FROM ledger";
    private static final String FILE = "capture.yaml";
    private static final int SUBSCRIBERS = 50;

    /** The second half of a sequence, unless it is a load's. */
    private static final String NO_LOAD = "'\\x0000000000000000'";

    private final long seed = Long.getLong("seed", 1);

    @Test
    void fiftySubscribersShareOneSlot(@TempDir Path folder) {
        List<TestDatabase> targets =
                Stream.generate(Engine.SQLITE::target).limit(SUBSCRIBERS).toList();
        try (TestDatabase source = Engine.POSTGRESQL.source();
                Product product =
                        new Product(folder, source.address(), targets.get(0).address());
                Bank bank = new Bank(source, seed, 20, "")) {
            product.write(
                    "r.yaml",
                    "source: ${SOURCE}\ntarget:\n"
                            + targets.stream()
                                    .map(target -> "  - " + target.address() + "\n")
                                    .collect(joining()));
            product.must("run", "r.yaml", "--once");
            bank.stop();
            product.must("run", "r.yaml", "--once");
            targets.forEach(bank::assertCopiedTo);
            assertThat(source.sql("SELECT count(*) FROM pg_replication_slots WHERE database = current_database()"))
                    .containsExactly("1");
        } finally {
            targets.forEach(TestDatabase::close);
        }
    }

    @Test
    void aRefreshThatIsStoppedWhileItCatchesUpAsksForNothing(@TempDir Path folder) {
        withCcdOfItems(folder, "", "{kind: ccd}", (source, target, product) -> {
            product.start("run", FILE).awaitOutput("Following");
            try (TestDatabase.Script lock = target.session()) {
                lock.run("BEGIN; LOCK items;");
                source.sql("INSERT INTO items VALUES (1)");
                Product.Running refresh = product.start("refresh", FILE, "--all");
                refresh.awaitOutput("Waiting for the process");
                refresh.process().destroy();
                assertThat(refresh.awaitExit(1)).contains("Nothing has been asked");
                assertThat(target.sql("SELECT starts_over FROM millrace.replications"))
                        .containsExactly("0");
            }
        });
    }

    /** Each row of the ledger is in the first load, or else in the history once as a change. */
    @ParameterizedTest
    @CsvSource({"POSTGRESQL, false", "MARIADB, true"})
    void aHistoryThatIsReloadedUnderLoadMissesNoChange(Engine from, boolean staged, @TempDir Path folder) {
        try (TestDatabase source = from.source();
                TestDatabase target = Engine.POSTGRESQL.target();
                Product product = new Product(folder, source.address(), target.address());
                Bank bank = new Bank(
                        source,
                        seed,
                        2,
                        "ALTER TABLE ledger ADD id serial PRIMARY KEY; ALTER TABLE ledger ADD note int")) {
            String to = staged ? "[" + target.address() + "]" : target.address();
            write(product, source.address(), to, "{ledger: {kind: ccd}}");
            Product.Running running = product.start("run", FILE);
            running.awaitOutput("Following 1 table");
            String first = target.sql("SELECT count(*) FROM ledger WHERE substr(ibmsnap_commitseq, 9) <> " + NO_LOAD)
                    .get(0);
            product.must("refresh", FILE, "ledger");
            product.must("refresh", FILE, "--all");
            source.sql("ALTER TABLE ledger DROP note");
            running.awaitOutput("note was dropped");
            bank.stop();
            product.must("run", FILE, "--once");
            assertThat(target.sql("SELECT count(*) + " + first + ", count(DISTINCT id) + " + first
                            + " FROM ledger WHERE substr(ibmsnap_commitseq, 9) = " + NO_LOAD))
                    .as(running::output)
                    .isEqualTo(source.sql("SELECT count(*), count(*) FROM ledger"));
            assertThat(target.sql("SELECT sum(CASE ibmsnap_operation WHEN 'D' THEN -1 ELSE 1 END) FROM ledger"))
                    .isEqualTo(source.sql(ROWS));
        }
    }

    @Test
    void aSubscriberThatIsHeldUpInALargeDeliveryHoldsUpNoAlteration(@TempDir Path folder) {
        withCcdOfItems(folder, "stage:", "{kind: ccd, condensed: true}", (source, stage, product) -> {
            product.must("run", FILE, "--once");
            try (Source subscriber =
                    Place.parse("stage:" + stage.address(), "").stage().subscribe("slow", null)) {
                Log log = subscriber.log("slow");
                Position start = log.position(
                        log.open(subscriber.survey((table, own) -> true, "slow").tables(), null)
                                .position());
                Table items =
                        subscriber.survey((table, own) -> true, "slow").tables().get(0);
                source.sql("INSERT INTO items SELECT n, repeat('x', 1000) FROM generate_series(1, 10000) n");
                product.must("run", FILE, "--once");
                try (ChangeStream stream = log.follow(start, Map.of(items, new Interest(start)))) {
                    List<Event> events = new ArrayList<>();
                    Eventually.holds(() -> assertThat(events.addAll(
                                    Stream.ofNullable(stream.next()).toList()))
                            .isTrue());
                    stage.sql("SET lock_timeout = '5s'; ALTER TABLE items ADD extra int");
                    while (!(events.get(events.size() - 1) instanceof Commit)) {
                        events.addAll(Stream.ofNullable(stream.next()).toList());
                    }
                    assertThat(events.subList(0, events.size() - 1))
                            .extracting(event -> items.value(((RowChange) event).newRow(), 0))
                            .isEqualTo(LongStream.rangeClosed(1, 10_000).boxed().toList());
                }
            }
        });
    }

    private interface Scene {
        void play(TestDatabase source, TestDatabase target, Product product);
    }

    private static void withCcdOfItems(Path folder, String prefix, String options, Scene scene) {
        try (TestDatabase source = Engine.POSTGRESQL.source();
                TestDatabase target = Engine.POSTGRESQL.target();
                Product product = new Product(folder, source.address(), target.address())) {
            source.sql("CREATE TABLE items (id int PRIMARY KEY, body text)");
            write(product, source.address(), prefix + target.address(), "{items: " + options + "}");
            scene.play(source, target, product);
        }
    }

    private static void write(Product product, String from, String to, String tables) {
        product.write(FILE, "source: " + from + "\ntarget: " + to + "\ntables: " + tables + "\n");
    }
}
