package millrace.app.file;

import java.util.List;
import java.util.stream.Stream;
import millrace.engine.setup.Settings;

/** Reads the keys that say how a replication treats its tables. One of a list of targets may have its own. */
final class SettingsKeys {
    static final List<String> KEYS = Stream.concat(
                    ConductKeys.KEYS.stream(),
                    Stream.of(
                            "load",
                            "load-connections",
                            "compensate",
                            "warn-on-compensation",
                            "unfit-values",
                            "schema-changes",
                            "on-error",
                            "apply",
                            "tables"))
            .toList();
    private static final int MAX_LOAD_CONNECTIONS = 32;

    private SettingsKeys() {}

    static Settings read(Section keys, boolean toStage) {
        Settings defaults = Settings.DEFAULT;
        RowKeys rows = new RowKeys();
        return new Settings(
                keys.get("tables", tables -> TablesSection.read(tables, toStage, rows))
                        .orElse(defaults.tables()),
                keys.get("load", load -> load.choice(Settings.LoadMode.class)).orElse(defaults.load()),
                keys.get("load-connections", count -> count.number(1, MAX_LOAD_CONNECTIONS))
                        .orElse(defaults.loadConnections()),
                TablesSection.compensate(keys).orElse(defaults.compensate()),
                keys.get("warn-on-compensation", Entry::flag).orElse(defaults.warnOnCompensation()),
                keys.get("unfit-values", rule -> rule.choice(Settings.UnfitValues.class))
                        .orElse(defaults.unfitValues()),
                keys.get("schema-changes", rule -> rule.choice(Settings.SchemaChanges.class))
                        .orElse(defaults.schemaChanges()),
                keys.get("on-error", rule -> rule.choice(Settings.OnError.class))
                        .orElse(defaults.onError()),
                keys.get("apply", ApplySection::read).orElse(defaults.apply()),
                ConductKeys.read(keys, rows));
    }
}
