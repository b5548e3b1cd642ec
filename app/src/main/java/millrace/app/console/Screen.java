package millrace.app.console;

import java.io.PrintStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import millrace.api.connector.Daemons;

/**
 * Standard error. On a terminal, each replication's live line stays below the lines that scroll.
 *
 * <p>The cursor rests at the first live line, and they are drawn with wrapping off. So nothing depends on the terminal's size, or on
 * what else has been written to it since.
 */
final class Screen {
    private static final Duration REDRAW_EVERY = Duration.ofMillis(500);
    private static final int MOST_LIVE_LINES = 20;
    private static final String ERASE_BELOW = "\r\033[J";
    private static final String WRAP_OFF = "\033[?7l";
    private static final String WRAP_ON = "\033[?7h";

    final PrintStream err;

    private final List<LiveLine> live = new ArrayList<>();
    private List<String> shown = List.of();

    Screen(PrintStream err) {
        this.err = err;
    }

    synchronized void println(String text) {
        above(() -> err.println(text));
    }

    /** For whole lines, on standard output too. */
    synchronized void above(Runnable printing) {
        if (shown.isEmpty()) {
            printing.run();
        } else {
            err.print(ERASE_BELOW);
            printing.run();
            err.print(drawing(shown));
        }
    }

    /** It is shown until every line has ended. */
    synchronized void add(LiveLine line) {
        live.add(line);
        if (live.size() == 1) {
            Daemons.named("screen").newThread(this::keepDrawing).start();
        }
    }

    /** Returns whether any line has yet to end. */
    synchronized boolean redraw() {
        if (live.stream().allMatch(LiveLine::hasEnded)) {
            live.clear();
        }
        int width = live.stream().mapToInt(line -> line.label.length()).max().orElse(0);
        List<String> lines = new ArrayList<>();
        live.stream().limit(MOST_LIVE_LINES).forEach(line -> lines.add(line.text(width)));
        if (live.size() > MOST_LIVE_LINES) {
            List<LiveLine> rest = live.subList(MOST_LIVE_LINES, live.size());
            lines.add("and " + rest.size() + " more, of which "
                    + rest.stream().filter(LiveLine::hasEnded).count() + " ended");
        }
        if (!lines.equals(shown)) {
            shown = lines;
            err.print(ERASE_BELOW + drawing(lines));
        }
        return !live.isEmpty();
    }

    private void keepDrawing() {
        do {
            LockSupport.parkNanos(REDRAW_EVERY.toNanos());
        } while (redraw());
    }

    private static String drawing(List<String> lines) {
        return lines.isEmpty()
                ? ""
                : WRAP_OFF + String.join("\n", lines) + "\n" + WRAP_ON + "\033[" + lines.size() + "A";
    }
}
