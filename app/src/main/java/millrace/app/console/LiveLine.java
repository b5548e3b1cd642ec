package millrace.app.console;

import java.time.InstantSource;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;
import millrace.engine.report.Gauge;
import millrace.engine.report.Reporter;
import millrace.engine.report.Words;

/** One replication on a terminal: its state, its load, and this run's changes, rate and lag. */
final class LiveLine implements Gauge {
    private static final long RATE_OVER_MILLIS = 2_000;

    final String label;

    private final InstantSource clock;
    private final Runnable onEnd;
    private final List<Rows> meters = new CopyOnWriteArrayList<>();
    private final AtomicInteger unitsUnderWay = new AtomicInteger();
    private volatile State state = State.CONNECTING;
    private volatile long committedAtSource;
    private volatile long appliedAt;
    private LongSupplier ofStream = () -> 0;
    private long ofEarlierStreams;
    private long sampledAt;
    private long sampled;
    private long rate;

    LiveLine(String label, InstantSource clock, Runnable onEnd) {
        this.label = label;
        this.clock = clock;
        this.onEnd = onEnd;
        this.sampledAt = clock.millis();
    }

    @Override
    public void enter(State next) {
        state = next;
        if (hasEnded()) {
            onEnd.run();
        }
    }

    @Override
    public synchronized void follow(LongSupplier changes) {
        ofEarlierStreams += ofStream.getAsLong();
        ofStream = changes;
        state = State.FOLLOWING;
    }

    @Override
    public void time(long epochMicros, Runnable apply) {
        committedAtSource = epochMicros / 1_000;
        unitsUnderWay.incrementAndGet();
        try {
            apply.run();
        } finally {
            appliedAt = clock.millis();
            unitsUnderWay.decrementAndGet();
        }
    }

    Reporter.Meter meter(String verb, long estimatedRows) {
        Rows rows = new Rows(verb, estimatedRows);
        meters.add(rows);
        return rows;
    }

    boolean hasEnded() {
        return state == State.STOPPED || state == State.FAILED;
    }

    synchronized String text(int labelWidth) {
        long now = clock.millis();
        long changes = ofEarlierStreams + ofStream.getAsLong();
        if (now - sampledAt >= RATE_OVER_MILLIS) {
            rate = (changes - sampled) * 1_000 / (now - sampledAt);
            sampled = changes;
            sampledAt = now;
        }
        boolean loading = state == State.SETTING_UP && !meters.isEmpty();
        StringBuilder text = new StringBuilder(String.format(
                "%-" + labelWidth + "s  %-11s",
                label,
                loading ? "loading" : state.name().toLowerCase(Locale.ROOT).replace('_', ' ')));
        if (state == State.FOLLOWING || changes > 0) {
            text.append("  ").append(Words.count(changes, "change"));
        }
        if (state == State.FOLLOWING) {
            text.append("  ").append(pace(now));
        }
        meters.forEach(rows -> text.append("  ").append(rows.text(now)));
        return text.toString().stripTrailing();
    }

    /** The lag grows for as long as the target holds a unit up. */
    private String pace(long now) {
        boolean busy = unitsUnderWay.get() > 0;
        if (!busy && now - appliedAt > RATE_OVER_MILLIS) {
            return "idle";
        }
        long lag = Math.max(0, (busy ? now : appliedAt) - committedAtSource);
        return String.format(Locale.ROOT, "%,d/s  lag %.1f s", rate, lag / 1e3);
    }

    private final class Rows implements Reporter.Meter {
        private final String verb;
        private final long estimate;
        private final long began = clock.millis();
        private final LongAdder done = new LongAdder();

        Rows(String verb, long estimate) {
            this.verb = verb;
            this.estimate = estimate;
        }

        @Override
        public void add(long rows) {
            done.add(rows);
        }

        @Override
        public void close() {
            meters.remove(this);
        }

        String text(long now) {
            long rows = done.sum();
            return Meters.words(verb, rows, estimate)
                    + (rows == 0 || rows >= estimate
                            ? ""
                            : String.format(
                                    Locale.ROOT, ", %,.0f s left", (now - began) / 1e3 * (estimate - rows) / rows));
        }
    }
}
