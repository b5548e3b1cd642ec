package millrace.app;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import millrace.testkit.Engine;
import millrace.testkit.TestDatabase;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** What the tests of topics as a source share: topics of their own, a target, and the commands. */
abstract class FromTopics {
    static final String UNSENT = "'__debezium_unavailable_value'";

    final Envelopes kafka = new Envelopes();
    final Envelopes.Topic orders = kafka.keyed("orders", "id int32", "note string");
    TestDatabase target = Engine.POSTGRESQL.target();

    @TempDir
    Path folder;

    @BeforeEach
    void describe() {
        file("", "");
    }

    @AfterEach
    void close() {
        kafka.close();
        target.close();
    }

    void into(Engine engine) {
        target.close();
        target = engine.target();
        file("", "");
    }

    List<String> orders() {
        return target.sql("SELECT * FROM orders ORDER BY 1");
    }

    void file(String options, String more) {
        try {
            Files.writeString(
                    folder.resolve("r.yaml"),
                    "source: " + kafka.address() + options + "\ntarget: " + target.address() + "\n" + more);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    String once() {
        return must("run", "r.yaml", "--once");
    }

    String must(String... arguments) {
        return Runs.IN_PROCESS.awaitExit(folder, arguments, 0);
    }

    String fails(String... arguments) {
        return Runs.IN_PROCESS.awaitExit(folder, arguments, 1);
    }
}
