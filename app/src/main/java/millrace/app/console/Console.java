package millrace.app.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Clock;
import java.util.regex.Pattern;
import millrace.api.connector.ReplicationException;
import millrace.app.file.WrongInputException;
import millrace.engine.report.Gauge;
import millrace.engine.report.Reporter;
import org.jspecify.annotations.Nullable;
import org.slf4j.ILoggerFactory;
import org.slf4j.Logger;

/**
 * Results go to standard output, and news and errors through SLF4J, which a command has write to standard error. Errors may quote what
 * the user typed, so they pass through a last filter for passwords.
 */
public final class Console implements Reporter {
    /** The exit status for a wrong call or file. */
    public static final int WRONG_CALL = 2;

    private static final int STOPPED = 1;
    private static final Pattern IN_ADDRESS = Pattern.compile("(://[^:/@\\s]*:)(?!\\d+/)[^\\n]*@|(\\w:)(?!//)\\S+@");
    private static final Pattern IN_OPTION = Pattern.compile("(?i)(password\\s*=\\s*)\\S+");

    /** What all of a command's consoles share. */
    private record Outlets(PrintStream out, LogLines lines, ILoggerFactory loggers, boolean terminal) {
        Outlets(PrintStream out, LogLines lines, boolean terminal) {
            this(out, lines, lines, terminal);
        }
    }

    private final Outlets outlets;
    private final @Nullable String replication;
    private final Logger log;
    private final Reporter listener;
    private final @Nullable LiveLine live;

    public Console(PrintStream out, PrintStream err, boolean terminal) {
        this(new Outlets(out, new LogLines(new Screen(err)), terminal));
    }

    private Console(Outlets outlets) {
        this(outlets, null, Reporter.SILENT, null);
    }

    private Console(Outlets outlets, @Nullable String replication, Reporter listener, @Nullable LiveLine live) {
        this.outlets = outlets;
        this.replication = replication;
        this.log = outlets.loggers().getLogger(LogLines.OWN + (replication == null ? "" : "." + replication));
        this.listener = listener;
        this.live = live;
    }

    /** The launcher says whether standard error is a terminal, which Java cannot tell. */
    public static Console standard() {
        return new Console(new Outlets(
                new PrintStream(System.out, true, UTF_8),
                LogProvider.install(),
                Boolean.getBoolean("millrace.terminal")));
    }

    /** One that writes nothing but to an application's own loggers. */
    public static Console loggingTo(ILoggerFactory loggers) {
        PrintStream nowhere = new PrintStream(OutputStream.nullOutputStream(), false, UTF_8);
        return new Console(new Outlets(nowhere, new LogLines(new Screen(nowhere)), loggers, false));
    }

    /** For one of several replications. Its plain lines carry this label. */
    public Console of(String label) {
        outlets.lines().named = true;
        return new Console(outlets, label, listener, null);
    }

    /** One whose news and progress go to another too. To that, an error is a warning. */
    public Console heardBy(Reporter other) {
        return new Console(outlets, replication, other, live);
    }

    /** For a replication that is about to run. On a terminal it has a live line, until its {@link #gauge} says that it has ended. */
    public Console running(String name) {
        String label = replication == null ? name : replication;
        Screen screen = outlets.lines().screen;
        LiveLine line = isLive() ? new LiveLine(label, Clock.systemUTC(), screen::redraw) : null;
        if (line != null) {
            screen.add(line);
        }
        return new Console(outlets, label, listener, line);
    }

    public Gauge gauge() {
        return live == null ? Gauge.NONE : live;
    }

    /** Whether a failure comes with its stack trace, and the libraries' warnings are written too. */
    public void setVerbose(boolean on) {
        outlets.lines().verbose = on;
    }

    public void setFormat(LogFormat format) {
        outlets.lines().format = format;
    }

    /** Returns the exit status for it. */
    public int failed(Throwable failure) {
        error(describe(failure));
        if (outlets.lines().verbose) {
            StringWriter trace = new StringWriter();
            failure.printStackTrace(new PrintWriter(trace));
            log.error(withoutPasswords(trace.toString()));
        }
        return failure instanceof WrongInputException ? WRONG_CALL : STOPPED;
    }

    private static String describe(Throwable failure) {
        if (failure instanceof ReplicationException || failure instanceof WrongInputException) {
            return String.valueOf(failure.getMessage());
        }
        return failure instanceof OutOfMemoryError
                ? "out of memory, most likely for one very large row. Nothing is lost.\n  Remedy: allow more, as in MILLRACE_JAVA_OPTS=-Xmx8g"
                : failure + "\n  Run again with --verbose to see where.";
    }

    public void print(String result) {
        outlets.lines().screen.above(() -> outlets.out().println(result));
    }

    public PrintWriter help() {
        return new PrintWriter(outlets.out(), true, UTF_8);
    }

    public void error(String message) {
        listener.warn(withoutPasswords(message));
        log.error(withoutPasswords(message));
    }

    @Override
    public void info(String message) {
        listener.info(message);
        log.info(message);
    }

    @Override
    public void warn(String message) {
        listener.warn(withoutPasswords(message));
        log.warn(withoutPasswords(message));
    }

    @Override
    public Meter meter(String verb, long estimatedRows) {
        Meter own;
        if (live != null) {
            own = live.meter(verb, estimatedRows);
        } else if (isLive() && replication == null) {
            own = Meters.bar(outlets.lines().screen.err, estimatedRows);
        } else {
            own = Meters.lines(this::info, verb, estimatedRows);
        }
        return own.and(listener.meter(verb, estimatedRows));
    }

    private boolean isLive() {
        return outlets.terminal() && outlets.lines().format == LogFormat.AUTO;
    }

    public static String withoutPasswords(String text) {
        return IN_OPTION
                .matcher(IN_ADDRESS.matcher(text).replaceAll("$1$2***@"))
                .replaceAll("$1***");
    }
}
