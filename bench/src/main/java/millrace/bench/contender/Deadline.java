package millrace.bench.contender;

import java.time.Duration;

/** Bounds a wait, so that a contender that hangs costs only its own figure. */
public final class Deadline {
    private final long began = System.nanoTime();
    private final Duration limit;
    private final String awaited;

    public Deadline(Duration limit, String awaited) {
        this.limit = limit;
        this.awaited = awaited;
    }

    public void requireTimeLeft() {
        if (System.nanoTime() - began > limit.toNanos()) {
            throw new ContenderFailure("timed out", "waited " + limit.toSeconds() + " s for " + awaited);
        }
    }
}
