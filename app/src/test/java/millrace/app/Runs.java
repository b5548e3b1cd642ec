package millrace.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import millrace.app.console.Console;
import millrace.app.file.Place;
import millrace.app.file.ReplicationSpec;
import millrace.engine.Replication;
import millrace.testkit.InProcess;
import millrace.testkit.TestDatabase;

/** Runs a replication in this JVM, which is quicker than a process. */
final class Runs {
    static final InProcess IN_PROCESS = (output, arguments) -> Main.run(new Console(output, output, false), arguments);

    private Runs() {}

    /** Applies all that is committed, with default settings, and returns what it printed. */
    static String once(TestDatabase source, TestDatabase target) {
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        PrintStream printer = new PrintStream(output, true, UTF_8);
        ReplicationSpec spec = ReplicationSpec.between(
                Place.parse(source.address(), "source"), Place.parse(target.address(), "target"));
        assertThat(new Replication(spec.endpoints(), spec.settings(), new Console(printer, printer, false)).run(true))
                .isTrue();
        return output.toString(UTF_8);
    }
}
