package millrace.engine.write;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import millrace.api.connector.ReplicationException;
import millrace.api.connector.ReplicationException.Kind;
import millrace.api.data.Commit;
import millrace.api.data.Position;
import millrace.api.data.Table;
import millrace.api.target.Applier;
import millrace.api.target.Counts;
import millrace.api.target.Step;
import millrace.engine.report.Reporter;
import org.jspecify.annotations.Nullable;

/**
 * Applies units and commits them with their positions. One thread at a time uses it.
 *
 * <p>Most commits do not wait for the target's disk. That is safe, because a crash loses the position along with the
 * rows, and the source hears only of positions that a waiting commit has covered.
 */
final class Committer {
    /** Waiting for the disk delays the next unit, so it is done in a lull if one comes in time. */
    private static final long DURABLE_EVERY_NANOS = Duration.ofSeconds(10).toNanos();

    private static final long LULL_NANOS = Duration.ofMillis(250).toNanos();

    /** How often a position with no changes is stored. Storing it may itself move the source's log. */
    private static final long QUIET_NANOS = Duration.ofSeconds(2).toNanos();

    private final Applier applier;
    private final CompensationWarnings warnings;
    private final Map<Table, Counts> uncommitted = new HashMap<>();
    private volatile Position durable;
    private @Nullable Commit notYetDurable;
    private long lastDurableNanos = System.nanoTime();
    private long lastCommitNanos = System.nanoTime();
    private long changes;

    Committer(Applier applier, Position start, Reporter reporter) {
        this.applier = applier;
        this.durable = start;
        this.warnings = new CompensationWarnings(reporter);
    }

    void apply(Unit unit, List<Step> plan) {
        if (!plan.isEmpty()) {
            applyOrFallBack(unit, plan).forEach((table, counts) -> uncommitted.merge(table, counts, Counts::plus));
            unit.addCountsTo(uncommitted);
        }
        Commit end = unit.end();
        if (end != null) {
            commit(end, plan.isEmpty() || System.nanoTime() - lastDurableNanos >= DURABLE_EVERY_NANOS);
        }
    }

    private Map<Table, Counts> applyOrFallBack(Unit unit, List<Step> plan) {
        try {
            return applier.apply(plan);
        } catch (ReplicationException e) {
            if (e.kind() != Kind.REJECTED) {
                throw e;
            }
            return applier.apply(unit.planInSourceOrder());
        }
    }

    void makeDurableInALull() {
        if (System.nanoTime() - lastCommitNanos >= LULL_NANOS) {
            makeDurable();
        }
    }

    void makeDurable() {
        if (notYetDurable != null) {
            commit(notYetDurable, true);
        }
    }

    private void commit(Commit end, boolean wait) {
        applier.commit(end, uncommitted, wait);
        lastCommitNanos = System.nanoTime();
        notYetDurable = wait ? null : end;
        if (wait) {
            durable = end.position();
            lastDurableNanos = lastCommitNanos;
        }
        for (Counts counts : uncommitted.values()) {
            changes += counts.changes();
        }
        warnings.add(uncommitted);
        uncommitted.clear();
    }

    boolean isQuiet() {
        return System.nanoTime() - lastCommitNanos >= QUIET_NANOS;
    }

    Position durable() {
        return durable;
    }

    long changes() {
        return changes;
    }

    void reportCompensations() {
        warnings.flush();
    }
}
