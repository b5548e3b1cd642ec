package millrace.engine.script;

import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import millrace.api.Conflict;
import millrace.engine.report.Reporter;
import org.jspecify.annotations.Nullable;

/** The scripts that get some events, in the order in which they get them. */
public record Scripts(List<Script> all) {
    public static final Scripts NONE = new Scripts(List.of());

    /** Leaves out what is null or repeated. */
    public static Scripts of(Stream<@Nullable Script> scripts) {
        return new Scripts(scripts.flatMap(Stream::ofNullable).distinct().toList());
    }

    /** Fails if one cannot be compiled or made. */
    public void compile() {
        all.forEach(Script::make);
    }

    /** The same, and has each log there. */
    public void start(Reporter reporter) {
        all.forEach(script -> script.logTo(reporter::info));
    }

    /** Those that have an event of the mapping. */
    public Scripts mapping() {
        return overriding(Hook.OF_MAPPING);
    }

    /** Whether one has to see each change as it is written. */
    public boolean executes() {
        return !overriding(Hook.OF_EXECUTION).isEmpty();
    }

    /** Whether a Writer's event may leave a copy with other rows than the mapping gives. */
    public boolean rewritesAsItWrites() {
        return !overriding(Hook.THAT_REWRITE_AT_TARGET).isEmpty();
    }

    /** Whether a copy may have rows that the source has deleted. */
    public boolean keepsRows() {
        return all.stream().anyMatch(Script::keepsRows);
    }

    /** Whether a copy's rows may have other keys than the source's. A script that gives them those has to set old values too. */
    public boolean mayRewriteKeys() {
        return all.stream().anyMatch(Script::setsOldValues);
    }

    /** Whether a reload would remove rows that are kept, or whose deletes were aborted, with no script's consent. */
    public boolean wouldLoseKeptRows() {
        return all.stream()
                .anyMatch(script -> (script.keepsRows() || script.mayAbortDeletesAlone())
                        && !script.overrides(Hook.BEFORE_TRUNCATE));
    }

    /** Whether a mapping event may change a row for a column with one of these names, which holds only NULL unless it is {@code filled}. */
    public boolean mayActOn(List<String> spellings, boolean filled) {
        return mapping().all.stream().anyMatch(script -> script.mayActOn(spellings, filled));
    }

    /** Whether a copy may have rows whose deletes were aborted. */
    public boolean aborts() {
        return all.stream().anyMatch(Script::aborts);
    }

    /** Whether a change may come to the target as another, or not at all. */
    public boolean rewritesRows() {
        return !mapping().isEmpty() || rewritesAsItWrites();
    }

    /** Whether a copy's rows depend on one of them. */
    boolean rewrites() {
        return rewritesRows() || overrides(Hook.CONFLICT) || overrides(Hook.LATE_CONFLICT);
    }

    /** Whether one follows the course of a load, so that no log may be applied beside that. */
    public boolean watchesLoads() {
        return executes() || !overriding(Hook.OF_REFRESH).isEmpty();
    }

    /**
     * Whether units have to be applied whole and one after another. Cycles do not overlap. And a {@code divided} unit is resumed by counting
     * its changes, of which a script may abort others the second time.
     */
    public boolean needOneConnection(boolean divided) {
        return !overriding(Hook.OF_UNITS).isEmpty() || (divided && !mapping().isEmpty());
    }

    public boolean isEmpty() {
        return all.isEmpty();
    }

    public boolean overrides(Hook hook) {
        return all.stream().anyMatch(script -> script.overrides(hook));
    }

    private Scripts overriding(Set<Hook> hooks) {
        return new Scripts(all.stream()
                .filter(script -> hooks.stream().anyMatch(script::overrides))
                .toList());
    }

    /**
     * Keeps one change's mapping events together while several threads load. The last script is the one that most tables share, so its lock is
     * always taken first.
     */
    public <T extends @Nullable Object> T asReader(Supplier<T> events) {
        return holding(all.size(), events);
    }

    private <T extends @Nullable Object> T holding(int scripts, Supplier<T> events) {
        if (scripts == 0) {
            return events.get();
        }
        synchronized (all.get(scripts - 1).readerSide) {
            return holding(scripts - 1, events);
        }
    }

    public void beforeMapping(Draft source) {
        give(Hook.BEFORE_MAPPING, source, script -> script.onBeforeMapping(source));
    }

    /** To abort either is to abort this mapping's change. */
    public void afterMapping(Draft source, Draft target) {
        target.mayKeepRow();
        give(Hook.AFTER_MAPPING, target, script -> {
            script.onAfterMapping(source, target);
            if (source.isAborted()) {
                target.abort();
            }
        });
    }

    /** A script with no event for a late conflict gets that as any other. */
    public void conflict(Conflict conflict, boolean late) {
        for (Script script : all) {
            if (late && script.overrides(Hook.LATE_CONFLICT)) {
                script.call(Hook.LATE_CONFLICT, conflict, own -> own.onLateConflict(conflict));
            } else {
                script.call(Hook.CONFLICT, conflict, own -> own.onConflict(conflict));
            }
        }
    }

    /** Ends once the change is aborted. */
    void give(Hook hook, Draft change, Script.Call call) {
        for (int place = 0; place < all.size() && !change.isAborted(); place++) {
            all.get(place).call(hook, change, call);
        }
    }
}
