package millrace.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;

/** Holds a process still with its connections open, as a long pause of its machine does. */
public final class Signals {
    private Signals() {}

    public static void freeze(Process process) {
        send(process, "STOP");
    }

    public static void thaw(Process process) {
        send(process, "CONT");
    }

    private static void send(Process process, String signal) {
        try {
            Process kill = new ProcessBuilder("sh", "-c", "kill -" + signal + " " + process.pid()).start();
            assertThat(kill.onExit().join().exitValue()).isZero();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
