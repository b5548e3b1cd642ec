package millrace.web.metrics;

import io.micrometer.core.instrument.Tags;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import millrace.api.data.TableName;
import millrace.api.target.Counts;
import millrace.api.target.Progress;
import millrace.api.target.TableProgress.Phase;
import millrace.engine.Status;
import millrace.web.metrics.Metrics.Series;
import millrace.web.watch.LoadProgress;
import millrace.web.watch.Reading;
import millrace.web.watch.State;
import millrace.web.watch.Watched;
import org.jspecify.annotations.Nullable;

/** The value of each series, by the latest readings. */
final class Measurements {
    private final Map<Series, Double> values = new HashMap<>();

    private Measurements() {}

    static Map<Series, Double> of(List<Watched> replications) {
        Measurements measurements = new Measurements();
        Set<Tags> taken = new HashSet<>();
        for (Watched watched : replications) {
            Tags tags = Tags.of("replication", watched.outline.name(), "target", watched.outline.target());
            // All JDBC addresses of one driver are shown alike.
            measurements.add(
                    watched, taken.add(tags) ? tags : tags.and("target", watched.outline.target() + " #" + watched.id));
        }
        return measurements.values;
    }

    private void add(Watched watched, Tags tags) {
        Watched.Condition condition = watched.condition();
        Reading reading = condition.reading();
        put(Metric.HEALTHY, tags, condition.isHealthy() ? 1 : 0);
        for (State state : State.values()) {
            put(Metric.STATE, tags.and("state", word(state)), state == condition.state() ? 1 : 0);
        }
        addDirection(reading.status(), tags.and("direction", "forward"));
        if (reading.wayBack() != null) {
            addDirection(reading.wayBack(), tags.and("direction", "back"));
        }
        LoadProgress load = watched.activity.load();
        if (load != null) {
            put(Metric.LOAD_ROWS, tags, load.rows());
            put(Metric.LOAD_ESTIMATED_ROWS, tags, load.estimatedRows());
        }
        Progress progress = reading.status().progress();
        if (progress != null) {
            addPhases(progress, tags);
            for (TableName table : progress.tables().keySet()) {
                Tags ofTable = tags.and("table", table.toString());
                addTable(progress, table, ofTable);
                if (reading.conflicts() != null) {
                    put(Metric.CONFLICTS, ofTable, reading.conflicts().getOrDefault(table, 0L));
                }
            }
        }
    }

    private void addDirection(Status status, Tags tags) {
        put(Metric.LAG_SECONDS, tags, Reading.lagSeconds(status));
        put(Metric.LOG_HELD_BYTES, tags, Reading.heldBytes(status));
    }

    private void addPhases(Progress progress, Tags tags) {
        for (Phase phase : List.of(
                Phase.BLOCKED,
                Phase.LOADING,
                Phase.INDEXING,
                Phase.FOLLOWING,
                Phase.RELOADING,
                Phase.REPAIRING,
                Phase.DROPPED)) {
            put(
                    Metric.TABLES,
                    tags.and("phase", word(phase)),
                    progress.tables().values().stream()
                            .filter(table -> table.phase() == phase)
                            .count());
        }
    }

    /** With zeros too, since Prometheus sees no increase in a series that begins with it. */
    private void addTable(Progress progress, TableName table, Tags tags) {
        Counts counts = progress.countsOf(table);
        put(Metric.CHANGES, tags.and("operation", "insert"), counts.changes().inserts());
        put(Metric.CHANGES, tags.and("operation", "update"), counts.changes().updates());
        put(Metric.CHANGES, tags.and("operation", "delete"), counts.changes().deletes());
        put(Metric.COMPENSATIONS, tags.and("kind", "catch_up"), counts.catchUp().total());
        put(Metric.COMPENSATIONS, tags.and("kind", "lasting"), counts.lasting().total());
        put(Metric.UNFIT_VALUES, tags, progress.historyOf(table).unfitValues());
        put(Metric.QUARANTINED_CHANGES, tags, progress.quarantined().getOrDefault(table, 0L));
    }

    private void put(Metric metric, Tags tags, @Nullable Number value) {
        if (value != null) {
            values.put(new Series(metric, tags), value.doubleValue());
        }
    }

    private static String word(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }
}
