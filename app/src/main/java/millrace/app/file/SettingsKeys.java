package millrace.app.file;

import java.util.List;
import millrace.engine.setup.Settings;

/** Reads the keys that say how a replication treats its tables. One of a list of targets may have its own. */
final class SettingsKeys {
    private static final Key<Integer> LOAD_CONNECTIONS =
            new Key<>("load-connections", Form.number(1, 32), "Connections to each server during a load. Default: 4.");
    private static final Key<Boolean> WARN_ON_COMPENSATION =
            new Key<>("warn-on-compensation", Form.FLAG, "Whether a run tells of compensation. Default: true.");
    private static final Key<Settings.UnfitValues> UNFIT_VALUES = new Key<>(
            "unfit-values",
            Form.choice(Settings.UnfitValues.class),
            "For a value that its column cannot hold. Default: stop.");
    private static final Key<Settings.SchemaChanges> SCHEMA_CHANGES = new Key<>(
            "schema-changes",
            Form.choice(Settings.SchemaChanges.class),
            "For a change to a table's definition. Default: follow.");
    private static final Key<Settings.OnError> ON_ERROR = new Key<>(
            "on-error", Form.choice(Settings.OnError.class), "For a change that the target refuses. Default: stop.");

    static final List<Key<?>> KEYS = Key.all(
            ConductKeys.KEYS,
            List.of(
                    TablesSection.LOAD,
                    LOAD_CONNECTIONS,
                    TablesSection.COMPENSATE,
                    WARN_ON_COMPENSATION,
                    UNFIT_VALUES,
                    SCHEMA_CHANGES,
                    ON_ERROR,
                    ApplySection.APPLY,
                    TablesSection.TABLES));

    private SettingsKeys() {}

    static Settings read(Section keys, boolean toStage) {
        Settings defaults = Settings.DEFAULT;
        RowKeys rows = new RowKeys();
        return new Settings(
                keys.get(TablesSection.TABLES)
                        .map(tables -> TablesSection.read(tables, toStage, rows))
                        .orElse(defaults.tables()),
                keys.get(TablesSection.LOAD).orElse(defaults.load()),
                keys.get(LOAD_CONNECTIONS).orElse(defaults.loadConnections()),
                TablesSection.compensate(keys).orElse(defaults.compensate()),
                keys.get(WARN_ON_COMPENSATION).orElse(defaults.warnOnCompensation()),
                keys.get(UNFIT_VALUES).orElse(defaults.unfitValues()),
                keys.get(SCHEMA_CHANGES).orElse(defaults.schemaChanges()),
                keys.get(ON_ERROR).orElse(defaults.onError()),
                keys.get(ApplySection.APPLY).orElse(defaults.apply()),
                ConductKeys.read(keys, rows));
    }
}
