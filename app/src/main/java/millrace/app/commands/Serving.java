package millrace.app.commands;

import java.io.IOException;
import java.net.UnknownHostException;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import millrace.app.console.Console;
import millrace.app.file.Topology;
import millrace.app.file.WrongInputException;
import millrace.app.running.Jobs;
import millrace.web.WebConsole;
import millrace.web.http.Listen;
import millrace.web.http.Token;
import millrace.web.watch.Watched;

/** Serves the web console for as long as some replications run. */
public final class Serving {
    private static final String TOKEN_VARIABLE = "MILLRACE_CONSOLE_TOKEN";

    private Serving() {}

    /**
     * Runs them, and returns their exit status.
     *
     * @param afresh reads the same replications again
     * @param address empty for the default
     */
    public static int run(
            List<Topology> topologies, boolean once, Supplier<List<Topology>> afresh, String address, Console console) {
        String chosen = System.getenv(TOKEN_VARIABLE);
        Token token = chosen == null ? Token.random() : valid(TOKEN_VARIABLE, () -> Token.of(chosen));
        try (WebConsole web =
                bind(address.isEmpty() ? Listen.DEFAULT : valid("--console", () -> Listen.parse(address)))) {
            Iterator<Boolean> commanded = topologies.stream()
                    .flatMap(topology -> topology.all().stream().map(topology.targets()::contains))
                    .iterator();
            Jobs jobs = new Jobs(topologies, console, once, (spec, status) -> {
                Watched watched = web.fleet.add(new Served(spec, commanded.next(), afresh));
                var unused = status.thenAccept(exit -> watched.ended(exit != 0));
                return watched.activity;
            });
            web.start(token);
            // One that the user chose outlives the process, and so stays out of the log.
            console.info("The console is at " + web.url() + (chosen == null ? "#token=" + token.reveal() : ""));
            if (!web.isOnLoopback()) {
                console.warn(
                        "The console speaks plain HTTP. Across a network that you do not trust, reach it by SSH or a proxy with TLS.");
            }
            return jobs.run();
        }
    }

    private static WebConsole bind(Listen listen) {
        try {
            return WebConsole.bind(listen);
        } catch (IOException e) {
            throw new WrongInputException("the console cannot listen at " + listen + ": "
                    + (e instanceof UnknownHostException ? "no such host" : e.getMessage())
                    + "; give --console a free port at an address of this machine, or 0 for any port on loopback");
        }
    }

    private static <T> T valid(String where, Supplier<T> parse) {
        try {
            return parse.get();
        } catch (IllegalArgumentException e) {
            throw new WrongInputException(where + ": " + e.getMessage());
        }
    }
}
