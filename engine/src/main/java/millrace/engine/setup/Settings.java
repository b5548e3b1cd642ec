package millrace.engine.setup;

import static java.util.Objects.requireNonNullElse;

import java.util.Set;
import millrace.api.data.Operation;
import millrace.api.data.Table;
import millrace.engine.write.ApplySettings;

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
        ApplySettings apply) {
    public static final Settings DEFAULT = new Settings(
            TableSelection.ALL,
            LoadMode.AUTO,
            4,
            Set.of(Operation.values()),
            true,
            UnfitValues.STOP,
            SchemaChanges.FOLLOW,
            OnError.STOP,
            ApplySettings.DEFAULT);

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

    public Settings with(TableSelection otherTables) {
        return with(otherTables, unfitValues, apply);
    }

    public Settings with(ApplySettings otherApply) {
        return with(tables, unfitValues, otherApply);
    }

    public Settings with(UnfitValues otherRule) {
        return with(tables, otherRule, apply);
    }

    private Settings with(TableSelection otherTables, UnfitValues otherRule, ApplySettings otherApply) {
        return new Settings(
                otherTables,
                load,
                loadConnections,
                compensate,
                warnOnCompensation,
                otherRule,
                schemaChanges,
                onError,
                otherApply);
    }

    public LoadMode loadOf(Table table) {
        return requireNonNullElse(tables.optionsOf(table).load(), load);
    }
}
