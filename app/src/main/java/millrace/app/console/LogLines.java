package millrace.app.console;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.jr.ob.JSON;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.ILoggerFactory;
import org.slf4j.Logger;
import org.slf4j.Marker;
import org.slf4j.event.Level;
import org.slf4j.helpers.LegacyAbstractLogger;
import org.slf4j.helpers.MessageFormatter;

/**
 * The commands' back end for SLF4J, which writes plain or JSON lines. A general one would add to every start, and could not keep its
 * lines clear of the live ones.
 */
final class LogLines implements ILoggerFactory {
    /** A replication's logger has this name, a dot and its own. */
    static final String OWN = "millrace";

    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);

    final Screen screen;
    volatile LogFormat format = LogFormat.AUTO;

    /** Whether a failure comes with its stack trace, and the libraries' warnings are written too. */
    volatile boolean verbose;

    /** Whether plain lines carry their replication's name. */
    volatile boolean named;

    LogLines(Screen screen) {
        this.screen = screen;
    }

    @Override
    public Logger getLogger(String name) {
        return new Lines(name);
    }

    private final class Lines extends LegacyAbstractLogger {
        private final boolean own;
        private final @Nullable String replication;

        Lines(String name) {
            this.name = name;
            this.replication = name.startsWith(OWN + ".") ? name.substring(OWN.length() + 1) : null;
            this.own = name.equals(OWN) || replication != null;
        }

        @Override
        protected void handleNormalizedLoggingCall(
                Level level,
                @Nullable Marker marker,
                @Nullable String pattern,
                Object @Nullable [] arguments,
                @Nullable Throwable failure) {
            String text = requireNonNullElse(MessageFormatter.basicArrayFormat(pattern, arguments), "");
            String message =
                    own ? text : Console.withoutPasswords(name + ": " + text + (failure == null ? "" : ": " + failure));
            screen.println(format == LogFormat.JSON ? json(level, message) : plain(level, message));
        }

        private String plain(Level level, String message) {
            String prefix = named && replication != null ? "[" + replication + "] " : "";
            return level == Level.ERROR
                    ? prefix + "error: " + message
                    : TIME.format(LocalDateTime.now(ZoneId.systemDefault())) + " " + prefix
                            + (level == Level.WARN ? "warning: " : "") + message;
        }

        private String json(Level level, String message) {
            Map<String, @Nullable Object> line = new LinkedHashMap<>();
            line.put("time", Instant.now().truncatedTo(ChronoUnit.MILLIS).toString());
            line.put("level", level.name().toLowerCase(Locale.ROOT));
            line.put("replication", replication);
            line.put("message", message);
            try {
                return JSON.std.asString(line);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        protected String getFullyQualifiedCallerName() {
            return Console.class.getName();
        }

        @Override
        public boolean isTraceEnabled() {
            return false;
        }

        @Override
        public boolean isDebugEnabled() {
            return false;
        }

        @Override
        public boolean isInfoEnabled() {
            return own;
        }

        @Override
        public boolean isWarnEnabled() {
            return own || verbose;
        }

        @Override
        public boolean isErrorEnabled() {
            return isWarnEnabled();
        }
    }
}
