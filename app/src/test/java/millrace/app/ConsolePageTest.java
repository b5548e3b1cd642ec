package millrace.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import millrace.testkit.Eventually;
import millrace.testkit.Postgres;
import millrace.testkit.Product;
import millrace.testkit.TestDatabase;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An operator's day at the console, in a real browser and against a live replication. */
class ConsolePageTest {
    private static final String MARKUP = "<img src=x onerror=alert(1)>";

    /** Holds the load until the test has seen it. */
    private static final String SCRIPT = """
            import java.nio.file.*;
            import millrace.api.*;

            public class Gate implements ReplicationScript {
                @Override
                public void onBeforeMapping(Change change) throws Exception {
                    while (!Files.exists(Path.of("open"))) Thread.sleep(20);
                }
            }
            """;

    @AutoClose
    static Browser browser;

    @TempDir
    Path folder;

    @BeforeAll
    static void startBrowser() {
        browser = new Browser();
    }

    @Test
    void showsAndMendsAReplication() throws IOException {
        try (TestDatabase source = Postgres.NEWEST.source();
                TestDatabase target = Postgres.NEWEST.target();
                Product product = new Product(folder, source.address(), target.address())) {
            source.sql("""
                    CREATE TABLE orders (id int PRIMARY KEY, n int);
                    INSERT INTO orders SELECT i, 0 FROM generate_series(1, 500) i;
                    CREATE TABLE "%s" (id text PRIMARY KEY, n int);
                    ANALYZE;
                    """.formatted(MARKUP));
            product.write("Gate.java", SCRIPT);
            product.write("r.yaml", "source: ${SOURCE}\ntarget: ${TARGET}\non-error: quarantine\nscript: Gate.java\n");
            Product.Running run = product.start("run", "--console", "0", "r.yaml");
            ConsoleClient console = ConsoleClient.of(run);
            browser.open(console.url());
            browser.sees("#load", "of about 500 rows");
            browser.sees("#topology", source.name(), target.name(), "loading");
            product.write("open", "");
            browser.sees("#verdict", "All is well");
            browser.sees("#panel", "public.orders", MARKUP);

            pausesWithTheToken(console, source, target);
            explainsDrift(source, target);
            retriesTheQuarantine(source, target);
            repairsAndRefreshes(source, target);
            assertThat(browser.driver.executeScript("return document.querySelectorAll('main img').length"))
                    .isEqualTo(0L);
            assertThat(browser.errors()).isEmpty();

            keepsOtherOriginsOut(console);

            browser.driver.get(console.url() + "/#token=" + console.token());
            browser.sees("#title", "running");
            assertThat(browser.driver.getCurrentUrl()).doesNotContain(console.token());
            run.stop();
            browser.sees("#outage", "does not answer");
        }
    }

    @Test
    void showsAConflict() {
        try (TestDatabase source = Postgres.NEWEST.source();
                TestDatabase target = Postgres.NEWEST.target();
                Product product = new Product(folder, source.address(), target.address())) {
            source.sql("CREATE TABLE stock (id int PRIMARY KEY, note text, big bigint)");
            source.sql("INSERT INTO stock VALUES (1, '', 9007199254740993)");
            source.sql("ALTER TABLE stock REPLICA IDENTITY FULL");
            product.write("r.yaml", "source: ${SOURCE}\ntarget: ${TARGET}\nmode: sync\n");
            product.must("run", "r.yaml", "--once");
            source.sql("UPDATE stock SET note = 'ours'");
            target.sql("UPDATE stock SET note = '<i>theirs</i>'");
            ConsoleClient console = ConsoleClient.of(product.start("run", "r.yaml", "--console", "0"));
            browser.open(console.url());
            browser.press("tabs", "Conflicts");
            browser.sees("#panel", "public.stock", "source won", "ours", "<i>theirs</i>", "big: 9007199254740993");
            browser.sees("#tiles", "on the way back");
            assertThat(browser.driver.executeAsyncScript("""
                    const [page, done] = arguments;
                    Promise.all([import(`${page}/words.js`), fetch(`${page}/api/replications/1`).then((reply) => reply.json())])
                      .then(([{judge}, now]) => done([typeof now.way_back_lag_seconds, judge({...now, way_back_lag_seconds: 61})[1]]));
                    """, console.url())).isEqualTo(List.of("number", "behind"));
            Eventually.holds(() -> assertThat(console.get("/metrics").body())
                    .containsPattern("millrace_conflicts_total\\{.*} 1.0")
                    .contains("millrace_lag_seconds{direction=\"back\""));
        }
    }

    private static void pausesWithTheToken(ConsoleClient console, TestDatabase source, TestDatabase target) {
        browser.press("actions", "Pause");
        browser.type("token", "not-the-token\n");
        browser.sees("#token-wrong", "not the token");
        browser.type("token", console.token() + "\n");
        browser.sees("#verdict", "Paused");
        source.sql("UPDATE orders SET n = 1 WHERE id <= 123");
        assertThat(target.sql("SELECT sum(n) FROM orders")).containsExactly("0");
        browser.press("actions", "Resume");
        browser.sees("#tiles", "123 in all");
        Eventually.holds(() -> assertThat(browser.driver.executeScript("""
                const canvas = document.querySelector('#rate-plot canvas');
                const top = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height / 2).data;
                return top.some((blue, at) => at % 4 === 2 && blue > top[at - 1] + 100);
                """))
                .as("the plot's line has risen")
                .isEqualTo(true));
    }

    private static void explainsDrift(TestDatabase source, TestDatabase target) {
        target.sql("DELETE FROM orders WHERE id = 1");
        source.sql("UPDATE orders SET n = 2 WHERE id = 1");
        browser.sees("#verdict", "1 table compensated");
        browser.press("tabs", "Compensation");
        browser.press("panel", "Diagnose");
        browser.sees("#panel", "public.orders", "an outside writer", "Remedy");
    }

    private static void retriesTheQuarantine(TestDatabase source, TestDatabase target) {
        target.sql("ALTER TABLE \"%s\" ADD CONSTRAINT small CHECK (n < 10)".formatted(MARKUP));
        source.sql("INSERT INTO \"%s\" VALUES ('<b>bold</b>', 11)".formatted(MARKUP));
        browser.press("tabs", "Quarantine");
        browser.sees("#panel", MARKUP, "<b>bold</b>", "small");
        target.sql("ALTER TABLE \"%s\" DROP CONSTRAINT small".formatted(MARKUP));
        browser.press("panel", "Retry");
        browser.sees("#panel", "The quarantine is empty");
    }

    private static void repairsAndRefreshes(TestDatabase source, TestDatabase target) {
        target.sql("DELETE FROM orders WHERE id = 77");
        browser.press("actions", "Verify");
        browser.sees("#panel", "1 missing", "(id)=(77)");
        browser.sees("#verdict", "Not proved equal");
        browser.press("panel", "Repair");
        browser.press("confirm-dialog", "Repair");
        browser.sees("#panel", "repaired");
        target.assertEqualTo(source, List.of("orders"));

        target.sql("DELETE FROM orders");
        browser.press("tabs", "Tables");
        browser.type("filter", "ord");
        browser.press("panel", "Refresh");
        browser.sees("#confirm-dialog", "Refresh public.orders?");
        browser.press("confirm-dialog", "Refresh");
        Eventually.gives(target, "SELECT count(*) FROM orders", "500");
        browser.sees("#verdict", "All is well");
    }

    /** The other page is even given the token. */
    private static void keepsOtherOriginsOut(ConsoleClient console) throws IOException {
        HttpServer other = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        other.createContext("/", exchange -> {
            exchange.getResponseHeaders().set("Content-Type", "text/html");
            exchange.sendResponseHeaders(200, -1);
            exchange.close();
        });
        other.start();
        try {
            browser.driver.get("http://127.0.0.1:" + other.getAddress().getPort());
            assertThat(browser.driver.executeAsyncScript("""
                    const [api, token, done] = arguments;
                    const headers = {Authorization: `Bearer ${token}`};
                    Promise.allSettled([
                      fetch(api),
                      fetch(`${api}/1/pause`, {method: 'POST', headers}),
                      fetch(`${api}/1/pause`, {method: 'POST', headers, mode: 'no-cors'}),
                    ]).then((all) => done(all.map((each) => each.status)));
                    """, console.url() + "/api/replications", console.token()))
                    .isEqualTo(List.of("rejected", "rejected", "rejected"));
        } finally {
            other.stop(0);
        }
    }
}
