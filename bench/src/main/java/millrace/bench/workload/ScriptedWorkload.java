package millrace.bench.workload;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import millrace.bench.database.Connectable;
import millrace.bench.database.Database;

/**
 * A workload that runs inside the server, which is far quicker than sending it. Its script, {@code NAME.sql}, creates
 * the tables and the procedures {@code fill()} and {@code write_backlog()}, and may call what {@code prelude.sql} holds.
 */
public record ScriptedWorkload(String name, double scale) implements Workload {
    /** Each is sized to take the built-in subscription about ten seconds on two cores. */
    public static final List<String> CATCH_UP =
            List.of("tpcb", "oltp", "events", "small-tables", "wide-rows", "text-keys", "unique-keys", "deletes");

    public static final List<String> LOAD = List.of("four-tables", "one-table");

    /** Each also has a script {@code NAME.mariadb.sql}. */
    public static final List<String> ALSO_IN_MARIADB = List.of("oltp", "events");

    @Override
    public void createTables(Database database) {
        database.execute(scaled("prelude"), script(name));
    }

    @Override
    public void fill(Database source) {
        source.execute("SELECT setseed(0.1)", "CALL fill()");
    }

    @Override
    public void writeBacklog(Database source) {
        source.execute("SELECT setseed(0.2)", "SET synchronous_commit = off", "CALL write_backlog()");
    }

    /** The same transactions and statements, with other random values, in a MariaDB copy of the filled tables. */
    public void writeBacklogInMariaDb(Connectable source) {
        source.execute("SET rand_seed1 = 123456789, rand_seed2 = 987654321", scaled(name + ".mariadb"));
    }

    private String scaled(String script) {
        return script(script).replace("${scale}", String.valueOf(scale));
    }

    static String script(String name) {
        try (InputStream script = ScriptedWorkload.class.getResourceAsStream(name + ".sql")) {
            return new String(Objects.requireNonNull(script, name).readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
