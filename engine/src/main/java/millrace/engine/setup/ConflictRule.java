package millrace.engine.setup;

import java.util.Locale;

/** Which of two changes to one row stands, in a two-way replication. The source wins what a rule leaves open. */
public enum ConflictRule {
    SOURCE_WINS,
    TARGET_WINS,
    LATEST_WINS,
    EARLIEST_WINS,
    SCRIPT;

    /** The times are those of the two commits. */
    public boolean favoursSource(long sourceMicros, long targetMicros) {
        return switch (this) {
            case SOURCE_WINS, SCRIPT -> true;
            case TARGET_WINS -> false;
            case LATEST_WINS -> sourceMicros >= targetMicros;
            case EARLIEST_WINS -> sourceMicros <= targetMicros;
        };
    }

    /** As the replication file spells it. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
