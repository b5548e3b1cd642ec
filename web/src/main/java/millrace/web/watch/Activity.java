package millrace.web.watch;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.LongAdder;
import millrace.engine.report.Reporter;
import org.jspecify.annotations.Nullable;

/** Hears a run's news, and keeps what no database knows: the latest lines, and how far each load has come. */
public final class Activity implements Reporter {
    private static final int MOST_LINES = 100;
    private static final int LONGEST_LINE = 2_000;

    private final Deque<Line> lines = new ArrayDeque<>();
    private final List<Load> loads = new CopyOnWriteArrayList<>();

    /** One piece of news. */
    public record Line(Instant time, boolean warning, String message) {}

    @Override
    public void info(String message) {
        keep(false, message);
    }

    @Override
    public void warn(String message) {
        keep(true, message);
    }

    @Override
    public Meter meter(String verb, long estimatedRows) {
        Load load = new Load(estimatedRows);
        loads.add(load);
        return load;
    }

    /** The newest first. */
    public synchronized List<Line> lines() {
        return List.copyOf(lines);
    }

    /** Of all loads and reloads that are under way, or null if none is. */
    public @Nullable LoadProgress load() {
        return loads.stream().map(Load::progress).reduce(LoadProgress::plus).orElse(null);
    }

    private synchronized void keep(boolean warning, String message) {
        String shown = message.length() > LONGEST_LINE ? message.substring(0, LONGEST_LINE) + "..." : message;
        lines.addFirst(new Line(Instant.now(), warning, shown));
        if (lines.size() > MOST_LINES) {
            lines.removeLast();
        }
    }

    private final class Load implements Meter {
        private final long estimatedRows;
        private final long beganNanos = System.nanoTime();
        private final LongAdder rows = new LongAdder();

        Load(long estimatedRows) {
            this.estimatedRows = estimatedRows;
        }

        @Override
        public void add(long more) {
            rows.add(more);
        }

        @Override
        public void close() {
            loads.remove(this);
        }

        LoadProgress progress() {
            return LoadProgress.of(rows.sum(), estimatedRows, (System.nanoTime() - beganNanos) / 1e9);
        }
    }
}
