package millrace.app.console;

import java.io.PrintStream;
import java.time.Duration;
import java.util.Locale;
import java.util.function.Consumer;
import me.tongfei.progressbar.ConsoleProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import millrace.engine.report.Reporter.Meter;

/** The progress of a load or a comparison that has no live line. */
final class Meters {
    private static final int BAR_WIDTH = 79;
    private static final long LINE_EVERY_NANOS = Duration.ofSeconds(10).toNanos();

    private Meters() {}

    static Meter bar(PrintStream terminal, long estimatedRows) {
        ProgressBar bar = new ProgressBarBuilder()
                .setTaskName("Rows")
                .setInitialMax(estimatedRows)
                .setStyle(ProgressBarStyle.ASCII)
                .setUpdateIntervalMillis(200)
                .setConsumer(new ConsoleProgressBarConsumer(terminal, BAR_WIDTH))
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

    static Meter lines(Consumer<String> log, String verb, long estimatedRows) {
        return new Meter() {
            private long loaded;
            private long lastLineNanos = System.nanoTime();

            @Override
            public synchronized void add(long rows) {
                loaded += rows;
                if (System.nanoTime() - lastLineNanos > LINE_EVERY_NANOS) {
                    lastLineNanos = System.nanoTime();
                    log.accept(words(verb, loaded, estimatedRows) + ".");
                }
            }

            @Override
            public void close() {}
        };
    }

    static String words(String verb, long rows, long estimatedRows) {
        return String.format(Locale.ROOT, "%s %,d of about %,d rows", verb, rows, Math.max(rows, estimatedRows));
    }
}
