package millrace.engine.setup;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import millrace.api.data.Operation;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.target.Pace;
import millrace.engine.load.Filling;
import millrace.engine.script.Script;
import millrace.engine.script.Scripting;
import millrace.engine.script.Scripts;
import millrace.engine.share.Priority;
import millrace.engine.write.ApplySettings;
import millrace.engine.write.Flow;
import org.jspecify.annotations.Nullable;

/** What the user asked of a replication. A table's own options replace {@code load} and {@code compensate}. */
public record Settings(
        TableSelection tables,
        LoadMode load,
        int loadConnections,
        Set<Operation> compensate,
        boolean warnOnCompensation,
        UnfitValues unfitValues,
        SchemaChanges schemaChanges,
        OnError onError,
        ApplySettings apply,
        Conduct conduct) {
    public static final Settings DEFAULT = new Settings(
            TableSelection.ALL,
            LoadMode.AUTO,
            4,
            Set.of(Operation.values()),
            true,
            UnfitValues.STOP,
            SchemaChanges.FOLLOW,
            OnError.STOP,
            ApplySettings.DEFAULT,
            Conduct.DEFAULT);

    private static final int SCRIPTED_QUEUE = 1_000;

    /** What happens to a table that the replication has not loaded yet. */
    public enum LoadMode {
        /** Fill it if it is missing or empty, and stop if it holds rows. */
        AUTO,
        /** Empty it first. */
        REPLACE,
        /** Load nothing, and follow it from now. */
        NONE
    }

    /** What happens to a value that its column at the target cannot hold. */
    public enum UnfitValues {
        STOP,
        SET_NULL
    }

    /** What happens when a source table's definition changes. */
    public enum SchemaChanges {
        FOLLOW,
        STOP
    }

    /** What happens to a change that the target refuses. */
    public enum OnError {
        STOP,
        QUARANTINE
    }

    /** Those of the capture for a list of targets. It gives up a value, or a stage's former rows, only if each of them would. */
    public static Settings feeding(List<Settings> targets, Priority priority) {
        return new Settings(
                TableSelection.feeding(targets.stream().map(Settings::tables).toList()),
                targets.stream().allMatch(each -> each.load == LoadMode.REPLACE) ? LoadMode.REPLACE : LoadMode.AUTO,
                DEFAULT.loadConnections,
                DEFAULT.compensate,
                DEFAULT.warnOnCompensation,
                targets.stream().allMatch(each -> each.unfitValues == UnfitValues.SET_NULL)
                        ? UnfitValues.SET_NULL
                        : UnfitValues.STOP,
                DEFAULT.schemaChanges,
                DEFAULT.onError,
                DEFAULT.apply,
                Conduct.DEFAULT.at(priority));
    }

    public Settings with(TableSelection otherTables) {
        return with(otherTables, apply, conduct);
    }

    public Settings with(ApplySettings otherApply) {
        return with(tables, otherApply, conduct);
    }

    public Settings with(Conduct otherConduct) {
        return with(tables, apply, otherConduct);
    }

    private Settings with(TableSelection otherTables, ApplySettings otherApply, Conduct otherConduct) {
        return new Settings(
                otherTables,
                load,
                loadConnections,
                compensate,
                warnOnCompensation,
                unfitValues,
                schemaChanges,
                onError,
                otherApply,
                otherConduct);
    }

    public LoadMode loadOf(Table table) {
        return requireNonNullElse(tables.optionsOf(table).load(), load);
    }

    public ConflictRule conflictRuleOf(Table table) {
        return requireNonNullElse(tables.optionsOf(table).conflicts(), conduct.conflicts());
    }

    /** The file's, and each table's own. */
    public List<ConflictRule> conflictRules() {
        return Stream.concat(
                        Stream.of(conduct.conflicts()),
                        tables.allOptions().stream().flatMap(options -> Stream.ofNullable(options.conflicts())))
                .toList();
    }

    /** All that the replication has, with the global one last. */
    public Scripts scripts() {
        return Scripts.of(Stream.concat(
                tables.rowOptions().stream().<@Nullable Script>map(RowOptions::script),
                Stream.of(conduct.script(), conduct.global().script())));
    }

    public Scripts scriptsOf(Table table) {
        return scriptsOf(tables.optionsOf(table));
    }

    /** For a mapping's stored name. That does not tell whether its schema is the default one, so both count. */
    public Scripts scriptsNamed(TableName mapping) {
        MappingName name = MappingName.parse(mapping);
        return Scripts.of(Stream.of(true, false)
                .flatMap(inDefaultSchema -> Stream.ofNullable(
                        tables.mappingsOf(name.table(), inDefaultSchema).get(name.label())))
                .<@Nullable Script>flatMap(options -> scriptsOf(options).all().stream()));
    }

    public Scripts scriptsOf(TableOptions mapping) {
        Script own = mapping.rows().script();
        return Scripts.of(
                Stream.of(own != null ? own : conduct.script(), conduct.global().script()));
    }

    /** Whether an expression or a script may read the source's values. Compiles nothing. */
    public boolean readsValues() {
        return !scripts().isEmpty() || tables.rowOptions().stream().anyMatch(RowOptions::readsValues);
    }

    /** How a load may write to a target of this pace. */
    public Filling filling(Scripting scripting, Pace pace) {
        // The execute events come one at a time anyway, and each connection would have a queue of its own.
        boolean executes = scripts().executes();
        int connections = executes ? 1 : Math.min(conduct.share().workers(loadConnections), pace.writers());
        return new Filling(
                connections,
                conduct.share().memory(apply.unitBytes()) / connections,
                executes ? queue() : Flow.UNBOUNDED,
                conduct.share(),
                scripting);
    }

    /** How many changes may wait between the Reader and the Writer. */
    public int queue() {
        return requireNonNullElse(conduct.queue(), scripts().executes() ? SCRIPTED_QUEUE : Flow.UNBOUNDED);
    }
}
