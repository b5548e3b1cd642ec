package millrace.app.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import me.tongfei.progressbar.ConsoleProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import millrace.api.connector.ReplicationException;
import millrace.app.file.WrongInputException;
import millrace.engine.report.Reporter;

/**
 * Results go to standard output, and news and errors to standard error. Errors may quote what the user typed, so they
 * pass through a last filter for passwords.
 */
public final class Console implements Reporter {
    private static final Pattern IN_ADDRESS = Pattern.compile("(://[^:/@\\s]*:)(?!\\d+/)[^\\n]*@|(\\w:)(?!//)\\S+@");
    private static final Pattern IN_OPTION = Pattern.compile("(?i)(password\\s*=\\s*)\\S+");
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);
    private static final int BAR_WIDTH = 79;
    private static final long LINE_EVERY_NANOS = Duration.ofSeconds(10).toNanos();

    private final PrintStream out;
    private final PrintStream err;
    private final boolean terminal;
    private final String prefix;
    private final AtomicBoolean verbose;
    private final Reporter listener;

    public Console(PrintStream out, PrintStream err, boolean terminal) {
        this(out, err, terminal, "", new AtomicBoolean(), Reporter.SILENT);
    }

    private Console(
            PrintStream out,
            PrintStream err,
            boolean terminal,
            String prefix,
            AtomicBoolean verbose,
            Reporter listener) {
        this.listener = listener;
        this.prefix = prefix;
        this.verbose = verbose;
        this.out = out;
        this.err = err;
        this.terminal = terminal;
    }

    /** The launcher says whether standard error is a terminal, which Java cannot tell. */
    public static Console standard() {
        return new Console(
                new PrintStream(System.out, true, UTF_8),
                new PrintStream(System.err, true, UTF_8),
                Boolean.getBoolean("millrace.terminal"));
    }

    /** For one of several replications. Its lines carry its name, and it has no line of the terminal to itself. */
    public Console of(String replication) {
        return new Console(out, err, false, "[" + replication + "] ", verbose, listener);
    }

    /** One whose news and progress go to another too. To that, an error is a warning. */
    public Console heardBy(Reporter other) {
        return new Console(out, err, terminal, prefix, verbose, other);
    }

    /** Whether a failure comes with its stack trace. */
    public void setVerbose(boolean on) {
        verbose.set(on);
    }

    public void failed(Throwable failure) {
        if (failure instanceof ReplicationException || failure instanceof WrongInputException) {
            error(String.valueOf(failure.getMessage()));
        } else if (failure instanceof OutOfMemoryError) {
            error(
                    "out of memory, most likely for one very large row. Nothing is lost.\n  Remedy: allow more, as in MILLRACE_JAVA_OPTS=-Xmx8g");
        } else {
            error(failure + "\n  Run again with --verbose to see where.");
        }
        if (verbose.get()) {
            StringWriter trace = new StringWriter();
            failure.printStackTrace(new PrintWriter(trace));
            printError(trace.toString());
        }
    }

    public void print(String result) {
        out.println(result);
    }

    public PrintWriter help() {
        return new PrintWriter(out, true, UTF_8);
    }

    public void error(String message) {
        listener.warn(withoutPasswords(message));
        printError(message);
    }

    private void printError(String message) {
        err.println(prefix + "error: " + withoutPasswords(message));
    }

    @Override
    public void info(String message) {
        listener.info(message);
        line(message);
    }

    private void line(String message) {
        err.println(TIME.format(LocalDateTime.now(ZoneId.systemDefault())) + " " + prefix + message);
    }

    @Override
    public void warn(String message) {
        listener.warn(withoutPasswords(message));
        line("warning: " + withoutPasswords(message));
    }

    @Override
    public Meter meter(String verb, long estimatedRows) {
        return (terminal ? bar(estimatedRows) : lines(verb, estimatedRows)).and(listener.meter(verb, estimatedRows));
    }

    private Meter bar(long estimatedRows) {
        ProgressBar bar = new ProgressBarBuilder()
                .setTaskName("Rows")
                .setInitialMax(estimatedRows)
                .setStyle(ProgressBarStyle.ASCII)
                .setUpdateIntervalMillis(200)
                .setConsumer(new ConsoleProgressBarConsumer(err, BAR_WIDTH))
                .build();
        return new Meter() {
            @Override
            public void add(long rows) {
                bar.stepBy(rows);
            }

            @Override
            public void close() {
                bar.maxHint(bar.getCurrent());
                bar.close();
            }
        };
    }

    private Meter lines(String verb, long estimatedRows) {
        return new Meter() {
            private long loaded;
            private long lastLineNanos = System.nanoTime();

            @Override
            public synchronized void add(long rows) {
                loaded += rows;
                if (System.nanoTime() - lastLineNanos > LINE_EVERY_NANOS) {
                    lastLineNanos = System.nanoTime();
                    info(String.format(
                            Locale.ROOT, "%s %,d of about %,d rows.", verb, loaded, Math.max(loaded, estimatedRows)));
                }
            }

            @Override
            public void close() {}
        };
    }

    public static String withoutPasswords(String text) {
        return IN_OPTION
                .matcher(IN_ADDRESS.matcher(text).replaceAll("$1$2***@"))
                .replaceAll("$1***");
    }
}
