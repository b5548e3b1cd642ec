package millrace.bench.race;

import java.util.Locale;
import millrace.bench.workload.ScriptedWorkload;
import millrace.bench.workload.Workload;

/** A way in which a job can grow. */
public enum Dimension {
    TABLES("many-tables", 500, 1, "tables"),
    COLUMNS("many-columns", 100, 1, "columns"),
    VALUE("large-value", 10_000, 1, "kB in a value"),
    BACKLOG("events", 20_000, 100, "changes"),
    /** Of the rows that the backlog leaves. */
    LOAD("events", 20_000, 100, "rows");

    /** As in the workloads' {@code scaled}. */
    private static final long LEAST_SIZE = 10;

    private final String script;
    private final int fullSize;
    private final int unitsEach;
    private final String unit;

    /** {@code fullSize} is what the script scales, each of which is so many units. */
    Dimension(String script, int fullSize, int unitsEach, String unit) {
        this.unitsEach = unitsEach;
        this.script = script;
        this.fullSize = fullSize;
        this.unit = unit;
    }

    /** Its name on the command line. */
    public String keyword() {
        return name().toLowerCase(Locale.ROOT);
    }

    Workload workload(double scale, Size size) {
        return new ScriptedWorkload(script, (double) amount(scale, size) / fullSize);
    }

    /** As in {@code 500 and 5,000 tables}. */
    String title(double scale) {
        return String.format(
                Locale.ROOT,
                "%,d and %,d %s",
                unitsEach * amount(scale, Size.SMALL),
                unitsEach * amount(scale, Size.TENFOLD),
                unit);
    }

    private long amount(double scale, Size size) {
        return Math.max(LEAST_SIZE, Math.round(fullSize * scale)) * (size == Size.TENFOLD ? 10 : 1);
    }

    /** The two that are raced. */
    enum Size {
        SMALL,
        TENFOLD;

        String title() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
