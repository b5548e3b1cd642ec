package millrace.app.file;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import millrace.api.data.Operation;
import millrace.api.data.TableKind;
import millrace.engine.setup.ConflictRule;
import millrace.engine.setup.Settings;
import millrace.engine.setup.TableOptions;

/** Reads the key {@code conflicts}, and refuses what {@code mode: sync} could not keep equal at both sides. */
final class SyncKeys {
    /** Of the file or of a table. */
    static final Key<ConflictRule> CONFLICTS = new Key<>(
            "conflicts", Form.choice(ConflictRule.class), "With mode: sync, which side wins. Default: source-wins.");

    private SyncKeys() {}

    static void check(Section keys, Settings settings, List<Place> sides) {
        List<TableOptions> tables = settings.tables().allOptions();
        if (!settings.conduct().syncs()) {
            keys.refuse(List.of(CONFLICTS), "goes with `mode: sync`");
            if (tables.stream().anyMatch(table -> table.conflicts() != null)) {
                keys.refuse(List.of(TablesSection.TABLES), "has `conflicts`, which goes with `mode: sync`");
            }
            return;
        }
        Entry mode = keys.entry(ConductKeys.MODE).orElseThrow();
        if (sides.stream()
                .anyMatch(
                        side -> side.isStage() || !Connectors.of(side.address()).canSync())) {
            throw mode.wrong(
                    "`mode: sync` reads both sides' logs, so each is PostgreSQL, MySQL or MariaDB, and no stage");
        }
        Set<Operation> all = Set.of(Operation.values());
        Map<String, Boolean> unfit = new LinkedHashMap<>();
        unfit.put("compensate", !settings.compensate().equals(all));
        unfit.put("unfit-values: set-null", settings.unfitValues() != Settings.UnfitValues.STOP);
        unfit.put("on-error: quarantine", settings.onError() != Settings.OnError.STOP);
        unfit.put("a parallel strategy", settings.apply().strategy().isParallel());
        for (TableOptions table : tables) {
            unfit.merge(
                    "compensate", !requireNonNullElse(table.compensate(), all).equals(all), Boolean::logicalOr);
            unfit.merge("key", table.key() != null, Boolean::logicalOr);
            unfit.merge("where", table.rows().where() != null, Boolean::logicalOr);
            unfit.merge("exclude", table.rows().exclude() != null, Boolean::logicalOr);
            unfit.merge("computed", table.rows().computed() != null, Boolean::logicalOr);
            unfit.merge("kind", !table.kindOrCopy().equals(TableKind.Plain.COPY), Boolean::logicalOr);
            unfit.merge("a list of mappings", !table.more().isEmpty(), Boolean::logicalOr);
        }
        unfit.values().removeIf(used -> !used);
        if (!unfit.isEmpty()) {
            throw mode.wrong("`mode: sync` keeps whole rows equal at both sides, and does not go with "
                    + unfit.keySet().stream()
                            .map(what -> what.startsWith("a ") ? what : "`" + what + "`")
                            .collect(joining(", "))
                    + "; take that out, or give it a one-way replication of its own");
        }
    }
}
