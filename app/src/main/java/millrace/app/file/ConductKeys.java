package millrace.app.file;

import java.time.ZoneId;
import java.util.List;
import millrace.engine.script.GlobalScript;
import millrace.engine.setup.Conduct;
import millrace.engine.share.Priority;
import millrace.engine.share.Share;

/** Reads the keys that say when and how a replication runs. */
final class ConductKeys {
    static final List<String> KEYS =
            List.of("mode", "schedule", "interval", "priority", "queue", "script", "conflicts");

    private static final int LONGEST_QUEUE = 100_000_000;

    private ConductKeys() {}

    static Conduct.Mode mode(Section keys) {
        return keys.get("mode", mode -> mode.choice(Conduct.Mode.class)).orElse(Conduct.DEFAULT.mode());
    }

    static Conduct read(Section keys, RowKeys rows) {
        Conduct.Mode mode = mode(keys);
        if (mode == Conduct.Mode.REFRESH) {
            keys.refuse(List.of("interval"), "is for mirroring; `mode: refresh` has `schedule`");
        } else {
            keys.refuse(List.of("schedule"), "goes with `mode: refresh`; mirroring has `interval`");
        }
        return new Conduct(
                mode,
                keys.get("schedule", ConductKeys::schedule)
                        .or(() -> keys.get("interval", ConductKeys::interval))
                        .orElse(null),
                keys.get("priority", priority -> priority.choice(Priority.class))
                        .orElse(Conduct.DEFAULT.priority()),
                keys.get("queue", queue -> queue.number(1, LONGEST_QUEUE)).orElse(null),
                rows.script(keys),
                SyncKeys.rule(keys).orElse(Conduct.DEFAULT.conflicts()),
                GlobalScript.NONE,
                Share.WHOLE);
    }

    private static Conduct.Timetable schedule(Entry schedule) {
        try {
            return Schedule.parse(schedule.text(), ZoneId.systemDefault());
        } catch (IllegalArgumentException e) {
            throw schedule.wrong("`schedule` is a cron expression in quotes, as in \"0 2 * * *\": " + e.getMessage());
        }
    }

    private static Conduct.Timetable interval(Entry interval) {
        if (interval.duration().isZero()) {
            throw interval.wrong("`interval` is 1s or more; take it out to mirror continuously");
        }
        return new Conduct.Interval(interval.duration());
    }
}
