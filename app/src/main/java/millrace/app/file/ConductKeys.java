package millrace.app.file;

import java.time.ZoneId;
import java.util.List;
import millrace.api.data.TableKind;
import millrace.engine.script.GlobalScript;
import millrace.engine.setup.Conduct;
import millrace.engine.setup.Settings;
import millrace.engine.setup.TableOptions;
import millrace.engine.share.Priority;
import millrace.engine.share.Share;

/** Reads the keys that say when and how a replication runs. */
final class ConductKeys {
    static final Key<Conduct.Mode> MODE = new Key<>(
            "mode",
            Form.choice(Conduct.Mode.class),
            "mirror follows the log, refresh copies whole tables, and sync goes both ways. Default: mirror.");
    private static final Key<Conduct.Timetable> SCHEDULE = new Key<>(
            "schedule",
            Form.TEXT.readBy(ConductKeys::schedule),
            "With mode: refresh, a cron expression. Default: once.");
    private static final Key<Conduct.Timetable> INTERVAL = new Key<>(
            "interval",
            Form.DURATION.readBy(ConductKeys::interval),
            "The time between cycles of mirroring, as in 30s. Default: continuously.");
    private static final Key<Priority> PRIORITY = new Key<>(
            "priority",
            Form.choice(Priority.class),
            "Its share of a process with several replications. Default: normal.");
    private static final Key<Integer> QUEUE = new Key<>(
            "queue", Form.number(1, 100_000_000), "How many changes may wait between the Reader and the Writer.");

    static final List<Key<?>> KEYS =
            List.of(MODE, SCHEDULE, INTERVAL, PRIORITY, QUEUE, RowKeys.SCRIPT, SyncKeys.CONFLICTS);

    private ConductKeys() {}

    static Conduct.Mode mode(Section keys) {
        return keys.get(MODE).orElse(Conduct.DEFAULT.mode());
    }

    static Conduct read(Section keys, RowKeys rows) {
        Conduct.Mode mode = mode(keys);
        if (mode == Conduct.Mode.REFRESH) {
            keys.refuse(List.of(INTERVAL), "is for mirroring; `mode: refresh` has `schedule`");
        } else {
            keys.refuse(List.of(SCHEDULE), "goes with `mode: refresh`; mirroring has `interval`");
        }
        return new Conduct(
                mode,
                keys.get(SCHEDULE).or(() -> keys.get(INTERVAL)).orElse(null),
                keys.get(PRIORITY).orElse(Conduct.DEFAULT.priority()),
                keys.get(QUEUE).orElse(null),
                rows.script(keys),
                keys.get(SyncKeys.CONFLICTS).orElse(Conduct.DEFAULT.conflicts()),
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

    /** Refuses what only a log can feed. */
    static void checkRefresh(Entry mode, boolean staged, Settings settings) {
        if (staged) {
            throw mode.wrong("a stage holds changes, and `mode: refresh` reads none; mirror it, perhaps by `interval`");
        }
        List<TableOptions> mappings = settings.tables().allOptions();
        if (settings.load() == Settings.LoadMode.NONE
                || mappings.stream().anyMatch(options -> options.load() == Settings.LoadMode.NONE)) {
            throw mode.wrong(
                    "`mode: refresh` does nothing but load, and `load: none` forbids that; take one of them out");
        }
        if (mappings.stream()
                .map(TableOptions::kindOrCopy)
                .anyMatch(kind -> !kind.loadsRows() || kind instanceof TableKind.History)) {
            throw mode.wrong(
                    "a CCD or a change aggregate is made of changes, and `mode: refresh` reads none; mirror it, perhaps by `interval`");
        }
    }
}
