package millrace.app.demo;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import millrace.app.commands.ConsoleOption;
import millrace.app.commands.Serving;
import millrace.app.console.Console;
import millrace.app.file.ReplicationFile;
import millrace.app.file.ReplicationSpec;
import millrace.app.file.Topology;
import millrace.engine.Replication;
import millrace.sandbox.PostgresBinaries;
import millrace.sandbox.PostgresServer;
import millrace.sandbox.Scratch;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code millrace demo}. */
@Command(
        name = "demo",
        description = "Starts a real PostgreSQL with a shop under load, replicates it live, and proves the copy equal.",
        footer = {"  millrace demo", "  millrace demo --seconds 60", "  millrace demo --stay"})
public final class DemoCommand implements Callable<Integer> {
    private static final String SHOP = "shop";
    private static final String COPY = "copy";

    private final Console console;

    @Option(names = "--seconds", paramLabel = "N", description = "How long the shop takes orders. Default: 10.")
    int seconds = 10;

    @Option(names = "--stay", description = "Then open the shop again, and serve the web console until stopped.")
    boolean stay;

    @Mixin
    ConsoleOption web = new ConsoleOption();

    public DemoCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() throws SQLException, IOException, InterruptedException {
        console.print("Starting a throwaway PostgreSQL with two databases, `shop` and `copy`.");
        try (PostgresServer server = PostgresServer.start(PostgresBinaries.newest(), Map.of())) {
            server.execute("postgres", "CREATE DATABASE " + SHOP);
            server.execute("postgres", "CREATE DATABASE " + COPY);
            Shop.open(server, SHOP);
            ReplicationSpec spec = specOf(server);
            console.print(
                    "Customers are ordering. Running: millrace run " + spec.source() + " " + spec.target() + "\n");
            try (Connection shop = server.connect(SHOP);
                    Connection copy = server.connect(COPY)) {
                boolean balanced = replicateUnderLoad(server, spec, shop, copy);
                if (!compare(shop, copy) || !balanced) {
                    return 1;
                }
            }
            return stay || web.address() != null ? Scratch.lastly(() -> stay(server, spec)) : 0;
        }
    }

    /** On any free port, unless one is asked for. */
    private int stay(PostgresServer server, ReplicationSpec spec) {
        console.print("\nThe shop is open again. Ctrl-C ends the demo.");
        List<Topology> topologies = List.of(Topology.of(spec));
        Shop customers = Shop.leisurely(server, SHOP);
        try {
            return Serving.run(topologies, false, () -> topologies, requireNonNullElse(web.address(), "0"), console);
        } finally {
            customers.close();
        }
    }

    /** Goes by way of a file, so that the launcher's record of the classes that a run loads has those that read one. */
    private static ReplicationSpec specOf(PostgresServer server) throws IOException {
        Path file = Files.createTempFile("millrace-demo", ".yaml");
        try {
            Files.writeString(file, "name: shop\nsource: ${SHOP}\ntarget: ${COPY}\napply: {strategy: net-effect}\n");
            return ReplicationFile.read(file, Map.of("SHOP", server.address(SHOP), "COPY", server.address(COPY)))
                    .targets()
                    .get(0);
        } finally {
            Files.delete(file);
        }
    }

    private boolean replicateUnderLoad(PostgresServer server, ReplicationSpec spec, Connection shop, Connection copy)
            throws SQLException, InterruptedException {
        Replication replication = new Replication(spec.endpoints(), spec.settings(), console);
        boolean balanced = true;
        Shop customers = new Shop(server, SHOP);
        try {
            replication.run(true);
            CompletableFuture<Boolean> following =
                    CompletableFuture.supplyAsync(() -> replication.run(false), work -> new Thread(work).start());
            try {
                for (int second = 1; second <= seconds && !following.isDone(); second++) {
                    TimeUnit.SECONDS.sleep(1);
                    balanced &= showSecond(second, shop, copy);
                }
            } finally {
                replication.stop();
            }
            following.join();
        } finally {
            customers.close();
        }
        console.print("\nThe shop has closed. Applying its last orders.");
        new Replication(spec.endpoints(), spec.settings(), console).run(true);
        return balanced;
    }

    private boolean showSecond(int second, Connection shop, Connection copy) throws SQLException {
        if (second == 1) {
            console.print(String.format(
                    "%n%6s %15s %15s   %s", "second", "orders in shop", "orders in copy", "the copy's books"));
        }
        long copied = Shop.orders(copy);
        long taken = Shop.orders(shop);
        boolean balanced = Shop.booksBalance(copy);
        console.print(String.format(
                Locale.ROOT, "%6d %,15d %,15d   %s", second, taken, copied, balanced ? "balance" : "DO NOT BALANCE"));
        return balanced;
    }

    private boolean compare(Connection shop, Connection copy) throws SQLException {
        console.print(String.format("%n%-12s %8s  %-12s %-12s", "table", "rows", "MD5 in shop", "MD5 in copy"));
        boolean equal = true;
        for (String table : Shop.TABLES) {
            Shop.Digest ours = Shop.digest(shop, table);
            Shop.Digest theirs = Shop.digest(copy, table);
            equal &= ours.equals(theirs);
            console.print(String.format(
                    Locale.ROOT, "%-12s %,8d  %.12s %.12s", table, ours.rows(), ours.md5(), theirs.md5()));
        }
        console.print(equal ? "\nThe copy is equal to the shop." : "\nThe copy DIFFERS from the shop.");
        return equal;
    }
}
