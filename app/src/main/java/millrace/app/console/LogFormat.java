package millrace.app.console;

import java.util.Locale;

/** How news and errors are written. */
public enum LogFormat {
    /** Plain, and on a terminal with live lines and bars. */
    AUTO,
    PLAIN,
    JSON;

    /** As the shell completes it. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
