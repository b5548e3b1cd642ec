package millrace.engine.write;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import millrace.api.data.Table;
import millrace.api.target.Counts;
import millrace.engine.report.Reporter;
import millrace.engine.report.Words;

/** Warns of compensations by table: the first at once, and then a sum at most once a minute. */
final class CompensationWarnings {
    private static final long PAUSE_NANOS = Duration.ofMinutes(1).toNanos();

    private final Reporter reporter;
    private final Map<Table, Counts> unreported = new LinkedHashMap<>();
    private long lastNanos = System.nanoTime() - PAUSE_NANOS;

    CompensationWarnings(Reporter reporter) {
        this.reporter = reporter;
    }

    void add(Map<Table, Counts> committed) {
        committed.forEach((table, counts) -> {
            if (counts.compensations() > 0) {
                unreported.merge(table, counts, Counts::plus);
            }
        });
        if (!unreported.isEmpty() && System.nanoTime() - lastNanos >= PAUSE_NANOS) {
            flush();
        }
    }

    void flush() {
        unreported.forEach(
                (table, counts) -> reporter.warn(table + ": the target disagreed with the source. Compensated "
                        + Words.count(counts.compensatedInserts(), "insert") + " of existing rows, and "
                        + Words.count(counts.compensatedUpdates(), "update") + " and "
                        + Words.count(counts.compensatedDeletes(), "delete") + " of missing rows."));
        unreported.clear();
        lastNanos = System.nanoTime();
    }
}
