package millrace.engine.setup;

import java.util.Locale;

/** Which of two changes to one row stands, in a two-way replication. The source wins what a rule leaves open. */
public enum ConflictRule {
    SOURCE_WINS,
    TARGET_WINS,
    LATEST_WINS,
    EARLIEST_WINS,
    SCRIPT;

    private static final long SECOND = 1_000_000;

    /** The times are those of the two commits. Beside one from a log that has only seconds, the other's fraction says nothing. */
    public boolean favoursSource(long sourceMicros, long targetMicros) {
        long unit = sourceMicros % SECOND == 0 || targetMicros % SECOND == 0 ? SECOND : 1;
        return switch (this) {
            case SOURCE_WINS, SCRIPT -> true;
            case TARGET_WINS -> false;
            case LATEST_WINS -> sourceMicros / unit >= targetMicros / unit;
            case EARLIEST_WINS -> sourceMicros / unit <= targetMicros / unit;
        };
    }

    /** As the replication file spells it. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
