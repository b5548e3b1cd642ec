package millrace.app.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintStream;
import org.slf4j.ILoggerFactory;
import org.slf4j.IMarkerFactory;
import org.slf4j.helpers.BasicMarkerFactory;
import org.slf4j.helpers.NOPMDCAdapter;
import org.slf4j.spi.MDCAdapter;
import org.slf4j.spi.SLF4JServiceProvider;

/** Gives the libraries the process's own log. It is not listed as a service, so an application that embeds Millrace keeps its own. */
public final class LogProvider implements SLF4JServiceProvider {
    private static final LogLines OF_PROCESS = new LogLines(new Screen(new PrintStream(System.err, true, UTF_8)));

    private final IMarkerFactory markers = new BasicMarkerFactory();

    /** SLF4J starts only when a library first asks for a logger. */
    static LogLines install() {
        System.setProperty("slf4j.provider", LogProvider.class.getName());
        System.setProperty("slf4j.internal.verbosity", "WARN");
        return OF_PROCESS;
    }

    @Override
    public ILoggerFactory getLoggerFactory() {
        return OF_PROCESS;
    }

    @Override
    public IMarkerFactory getMarkerFactory() {
        return markers;
    }

    @Override
    public MDCAdapter getMDCAdapter() {
        return new NOPMDCAdapter();
    }

    @Override
    public String getRequestedApiVersion() {
        return "2.0.99";
    }

    @Override
    public void initialize() {}
}
