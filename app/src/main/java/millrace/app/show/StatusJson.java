package millrace.app.show;

import com.fasterxml.jackson.jr.ob.JSON;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import millrace.api.connector.Stage;
import millrace.api.source.Log;
import millrace.api.target.Counts;
import millrace.api.target.History;
import millrace.api.target.Progress;
import millrace.api.target.Tally;
import millrace.engine.Status;
import org.jspecify.annotations.Nullable;

/** A status as one JSON object. */
public final class StatusJson {
    private StatusJson() {}

    public static String print(Map<String, @Nullable Object> object) throws IOException {
        return JSON.std.with(JSON.Feature.WRITE_NULL_PROPERTIES).asString(object);
    }

    public static Map<String, @Nullable Object> of(Stage.Report stage) {
        Map<String, @Nullable Object> object = new LinkedHashMap<>();
        object.put("retention_seconds", stage.retention().toSeconds());
        object.put("uow_rows", stage.transactions());
        object.put("sources", stage.tables().stream().map(StatusJson::size).toList());
        object.put(
                "subscribers",
                stage.subscribers().stream().map(StatusJson::subscriber).toList());
        return object;
    }

    private static Map<String, @Nullable Object> size(Stage.Size size) {
        Map<String, @Nullable Object> object = new LinkedHashMap<>();
        object.put("name", size.table().toString());
        object.put("cd_rows", size.cdRows());
        object.put("ccd_rows", size.ccdRows());
        return object;
    }

    private static Map<String, @Nullable Object> subscriber(Stage.Subscriber subscriber) {
        Map<String, @Nullable Object> object = new LinkedHashMap<>();
        object.put("name", subscriber.name());
        object.put("id", subscriber.id());
        object.put("lag_seconds", seconds(subscriber.lag()));
        return object;
    }

    private static @Nullable Double seconds(@Nullable Duration time) {
        return time == null ? null : time.toMillis() / 1e3;
    }

    public static Map<String, @Nullable Object> of(String name, Status status) {
        Map<String, @Nullable Object> object = new LinkedHashMap<>();

        Progress progress = status.progress();
        object.put("name", name);
        object.put("state", Spelling.word(status.state()));

        object.putAll(placeInLog(status));
        object.put("error", status.error());
        object.put("running", progress != null && progress.running());
        object.put("units", units(status));
        object.put("tables", progress == null ? List.of() : tables(progress));
        return object;
    }

    /** The fields that say how far one direction has come. */
    static Map<String, @Nullable Object> placeInLog(Status status) {
        Log.Backlog backlog = status.backlog();
        Map<String, @Nullable Object> object = new LinkedHashMap<>();
        object.put("position", status.position());
        object.put("lag_seconds", seconds(status.lag()));
        object.put("log_held_bytes", backlog == null ? null : backlog.heldBytes());
        return object;
    }

    private static Map<String, Object> units(Status status) {
        List<Map<String, Object>> reasons = new ArrayList<>();
        status.fallbacks().forEach((outcome, count) -> {
            Map<String, Object> reason = new LinkedHashMap<>();
            reason.put("reason", Spelling.word(outcome));
            reason.put("units", count.units());
            reason.put("detail", count.detail());
            reasons.add(reason);
        });
        Map<String, Object> units = new LinkedHashMap<>();
        units.put("parallel", status.parallelUnits());
        units.put("fell_back", status.unitsThatFellBack());
        units.put("fallbacks", reasons);
        return units;
    }

    private static List<Map<String, @Nullable Object>> tables(Progress progress) {
        List<Map<String, @Nullable Object>> tables = new ArrayList<>();
        progress.tables().forEach((name, state) -> {
            Counts counts = progress.countsOf(name);
            History history = progress.historyOf(name);
            Map<String, @Nullable Object> table = new LinkedHashMap<>();
            table.put("name", name.toString());
            table.put("state", Spelling.phase(state.phase()));
            table.putAll(operations(counts.changes()));
            table.put("compensated", operations(counts.compensated()));
            table.put("catch_up", withTime(counts.catchUp(), history.catchUpSeen()));
            table.put("lasting", withTime(counts.lasting(), history.lastingSeen()));
            table.put("unfit_values", history.unfitValues());
            table.put("quarantined", progress.quarantined().getOrDefault(name, 0L));
            tables.add(table);
        });
        return tables;
    }

    private static Map<String, @Nullable Object> withTime(Tally tally, @Nullable Instant seen) {
        Map<String, @Nullable Object> object = operations(tally);
        object.put(
                "last_seen",
                seen == null ? null : seen.truncatedTo(ChronoUnit.SECONDS).toString());
        return object;
    }

    static Map<String, @Nullable Object> operations(Tally tally) {
        Map<String, @Nullable Object> object = new LinkedHashMap<>();
        object.put("inserts", tally.inserts());
        object.put("updates", tally.updates());
        object.put("deletes", tally.deletes());
        return object;
    }
}
