package millrace.web;

import com.fasterxml.jackson.jr.ob.JSON;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import millrace.api.target.Progress;
import millrace.api.target.TableProgress.Phase;
import millrace.engine.Status;
import millrace.web.watch.Activity;
import millrace.web.watch.LoadProgress;
import millrace.web.watch.Reading;
import millrace.web.watch.Task;
import millrace.web.watch.Trend;
import millrace.web.watch.Watched;
import org.jspecify.annotations.Nullable;

/** The objects of the JSON API. */
final class Documents {
    private Documents() {}

    static Map<String, @Nullable Object> health(Watched watched, Watched.Condition condition) {
        Map<String, @Nullable Object> object = new LinkedHashMap<>();
        object.put("id", watched.id);
        object.put("name", watched.outline.name());
        object.put("state", word(condition.state()));
        object.put("healthy", condition.isHealthy());
        object.put("error", condition.error());
        object.put("target", watched.outline.target());
        return object;
    }

    static Map<String, @Nullable Object> summary(Watched watched, Watched.Condition condition) {
        Reading reading = condition.reading();
        Status status = reading.status();
        Progress progress = status.progress();
        Map<String, @Nullable Object> object = health(watched, condition);
        object.put("source", watched.outline.source());
        object.put("two_way", watched.outline.twoWay());
        object.put("takes_actions", watched.outline.commanded());
        object.put("lag_seconds", Reading.lagSeconds(status));
        object.put("way_back_lag_seconds", reading.wayBack() == null ? null : Reading.lagSeconds(reading.wayBack()));
        object.put("changes_per_second", watched.trend.changesPerSecond());
        object.put("log_held_bytes", Reading.heldBytes(status));
        object.put(
                "log_retention",
                status.backlog() == null ? null : status.backlog().retention());
        object.put(
                "lasting_compensations",
                reading.total(counts -> counts.lasting().total()));
        object.put(
                "compensating_tables",
                progress == null
                        ? null
                        : progress.tables().keySet().stream()
                                .filter(table -> progress.historyOf(table).stillCompensates(progress.countsOf(table)))
                                .count());
        object.put("proved_equal", watched.provedEqual());
        object.put("quarantined", progress == null ? null : progress.quarantinedInAll());
        object.put(
                "blocked_tables",
                progress == null
                        ? null
                        : progress.tables().values().stream()
                                .filter(table -> table.phase() == Phase.BLOCKED)
                                .count());
        object.put("load", load(watched.activity.load()));
        return object;
    }

    static Map<String, @Nullable Object> detail(Watched watched) {
        Watched.Condition condition = watched.condition();
        Map<String, @Nullable Object> object = summary(watched, condition);
        Map<String, @Nullable Object> status =
                new LinkedHashMap<>(condition.reading().json());
        status.put("error", condition.error());
        object.put("status", status);
        object.put("history", history(watched.trend.points()));
        object.put(
                "news", watched.activity.lines().stream().map(Documents::line).toList());
        object.put("actions", watched.actions().stream().map(Documents::action).toList());
        return object;
    }

    static Map<String, @Nullable Object> action(Task task) {
        Task.End end = task.end();
        Map<String, @Nullable Object> object = new LinkedHashMap<>();
        object.put("action", word(task.command));
        object.put("started", time(task.started));
        object.put("ended", end == null ? null : time(end.time()));
        object.put("exit_status", end == null ? null : end.status());
        object.put("log", task.news());
        return object;
    }

    static Map<String, @Nullable Object> actionWithResult(Task task) throws IOException {
        Map<String, @Nullable Object> object = action(task);
        String result = object.get("ended") == null ? "" : task.result();
        object.put("result", result.isEmpty() ? null : task.command.printsJson() ? JSON.std.anyFrom(result) : result);
        return object;
    }

    static String word(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }

    private static @Nullable Map<String, @Nullable Object> load(@Nullable LoadProgress load) {
        if (load == null) {
            return null;
        }
        Map<String, @Nullable Object> object = new LinkedHashMap<>();
        object.put("rows", load.rows());
        object.put("estimated_rows", load.estimatedRows());
        object.put("seconds_left", load.secondsLeft());
        return object;
    }

    private static Map<String, Object> history(List<Trend.Point> points) {
        return Map.of(
                "epoch_millis",
                        points.stream()
                                .map(point -> point.time().toEpochMilli())
                                .toList(),
                "lag_seconds", points.stream().map(Trend.Point::lagSeconds).toList(),
                "changes_per_second",
                        points.stream().map(Trend.Point::changesPerSecond).toList());
    }

    private static Map<String, Object> line(Activity.Line line) {
        return Map.of(
                "time", time(line.time()), "level", line.warning() ? "warning" : "info", "message", line.message());
    }

    private static String time(Instant time) {
        return time.truncatedTo(ChronoUnit.MILLIS).toString();
    }
}
