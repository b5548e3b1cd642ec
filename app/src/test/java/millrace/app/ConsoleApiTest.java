package millrace.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import millrace.api.connector.Address;
import millrace.testkit.Eventually;
import millrace.testkit.Postgres;
import millrace.testkit.Product;
import millrace.testkit.TestDatabase;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The console as programs use it, and whom it refuses. */
class ConsoleApiTest {
    private static final String ALL = "/api/replications";

    @TempDir
    Path folder;

    @AutoClose
    final TestDatabase source = Postgres.NEWEST.source();

    @AutoClose
    final TestDatabase target = Postgres.NEWEST.target();

    @BeforeEach
    void createTable() {
        source.sql("CREATE TABLE orders (id int PRIMARY KEY)");
    }

    @Test
    void servesHealthMetricsAndActionsOnLoopback() throws IOException {
        try (Product product = new Product(folder, source.address(), target.address())) {
            Product.Running run = product.start("run", "r.yaml", "--console", "0");
            ConsoleClient console = ConsoleClient.of(run);
            Eventually.holds(() -> assertThat(console.get(ALL + "/1").body()).contains("\"state\":\"following\""));
            source.sql("INSERT INTO orders VALUES (1), (2), (3)");
            Eventually.holds(() -> assertThat(console.get(ALL + "/1").body()).contains("\"inserts\":3"));
            assertThat(console.get("/health").status()).isEqualTo(200);
            assertThat(console.get("/metrics").body())
                    .containsPattern(
                            "millrace_changes_total\\{operation=\"insert\",replication=\"r\",table=\"public.orders\",.*} 3.0")
                    .contains(metricsInTheExampleAlerts());

            refusesStrangers(console);
            refusesWrongRequests(console);
            assertThat(product.start("run", "r.yaml", "--console", ":" + console.port())
                            .awaitExit(2))
                    .contains("cannot listen");

            String password = Address.parse(source.address()).password();
            for (String path : List.of(ALL, ALL + "/1", ALL + "/1/refresh", ALL + "/1/errors", "/health", "/metrics")) {
                assertThat(console.get(path).body()).as(path).isNotEmpty().doesNotContain(password, console.token());
            }
            run.stop();
        }
    }

    private static List<String> metricsInTheExampleAlerts() throws IOException {
        return Pattern.compile("millrace_\\w+")
                .matcher(Files.readString(Path.of("../examples/alerts.yml")))
                .results()
                .map(MatchResult::group)
                .map(name -> "\n" + name + "{")
                .toList();
    }

    private static void refusesStrangers(ConsoleClient console) {
        String pause = ALL + "/1/pause";
        assertThat(console.send("POST", pause, "").status()).isEqualTo(401);
        assertThat(console.send("POST", pause, "", console.bearer() + "0").status())
                .isEqualTo(401);
        for (String foreign : List.of("Origin: http://127.0.0.1:1", "Origin: null", "Sec-Fetch-Site: same-site")) {
            assertThat(console.send("POST", pause, "", console.bearer(), foreign)
                            .status())
                    .as(foreign)
                    .isEqualTo(403);
            assertThat(console.get(ALL, foreign).status()).as(foreign).isEqualTo(403);
        }
        for (String remote : List.of("Host: other.test", "Host: 127.0.0.1.other.test", "X-Forwarded-For: 192.0.2.1")) {
            assertThat(console.get(ALL, remote).status()).as(remote).isEqualTo(401);
            assertThat(console.get(ALL, remote, console.bearer()).status())
                    .as(remote)
                    .isEqualTo(200);
        }
        assertThat(console.get(pause).body()).contains("has not been started");
        assertThat(console.get("/").headers())
                .contains("default-src 'none'", "frame-ancestors 'none'")
                .doesNotContain("unsafe-");
    }

    private static void refusesWrongRequests(ConsoleClient console) {
        String refresh = ALL + "/1/refresh";
        for (String body : List.of("", "{", "[]", "{}", "{\"tables\": []}", "{\"tables\": [1]}", "{\"all\": false}")) {
            assertThat(console.send("POST", refresh, body, console.bearer()).status())
                    .as(body)
                    .isEqualTo(400);
        }
        for (String path : List.of(ALL + "/2", ALL + "/1/drop", "/uplot/../style.css", "/none.js")) {
            assertThat(console.get(path).status()).as(path).isEqualTo(404);
        }
        assertThat(console.send("POST", refresh, "{\"tables\": [\"--all\"]}", console.bearer())
                        .status())
                .isEqualTo(202);
        Eventually.holds(
                () -> assertThat(console.get(refresh).body()).contains("\"exit_status\":2", "no table named --all"));
    }

    @Test
    void needsTheTokenToReadElsewhereAndShowsATargetThatHasStopped() {
        target.sql("CREATE TABLE orders (id int PRIMARY KEY); INSERT INTO orders VALUES (9)");
        try (Product product = new Product(folder, source.address(), target.address())) {
            String token = "a-token-of-the-user's-own";
            product.environment().put("MILLRACE_CONSOLE_TOKEN", token);
            product.write(
                    "r.yaml",
                    "source: ${SOURCE}\nstage: sqlite:stage.db\ntarget:\n  - sqlite:copy.db\n  - ${TARGET}\n");
            Product.Running run = product.start("run", "r.yaml", "--console=0.0.0.0:0");
            ConsoleClient console = new ConsoleClient(ConsoleClient.of(run).port(), token);
            for (String path : List.of(ALL, ALL + "/1", "/health", "/metrics")) {
                assertThat(console.get(path).status()).as(path).isEqualTo(401);
            }
            Eventually.holds(() -> {
                ConsoleClient.Answer health = console.get("/health", console.bearer());
                assertThat(health.status()).isEqualTo(503);
                assertThat(health.body())
                        .contains(
                                "\"id\":2,\"name\":\"r\",\"state\":\"running\",\"healthy\":true",
                                "\"id\":3,\"name\":\"r\",\"state\":\"stopped\",\"healthy\":false,\"error\":\"",
                                "load: replace");
            });
            assertThat(console.send("POST", ALL + "/1/pause", "", console.bearer())
                            .body())
                    .contains("capture");
            assertThat(run.output()).doesNotContain(token);
        }
    }

    @Test
    void loadsNoneOfItsClassesUnlessAskedFor() throws IOException {
        try (Product product = new Product(folder, source.address(), target.address())) {
            product.addJavaOption("-Xlog:class+load:file=classes.log");
            product.start("run", "r.yaml").awaitOutput("Following");
            assertThat(Files.readString(folder.resolve("classes.log")))
                    .contains("millrace.app.running.Jobs")
                    .doesNotContain("millrace.web.", "io.micrometer.", "com.sun.net.httpserver.");
        }
    }
}
