package millrace.engine.script;

import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.target.Ownership;
import millrace.api.target.Progress;
import millrace.api.target.Target;
import millrace.engine.connect.Endpoints;
import millrace.engine.report.Reporter;
import org.jspecify.annotations.Nullable;

/**
 * One replication's global script. No file names it, so the target remembers one that can change what is written. A command that
 * names none takes that one up, since it would otherwise copy what the script masks.
 */
public final class GlobalScript {
    public static final GlobalScript NONE = new GlobalScript(null, null);

    /** Null if the command has decided for itself. */
    private final @Nullable Function<String, Script> finder;

    private volatile @Nullable Script script;

    private GlobalScript(@Nullable Script script, @Nullable Function<String, Script> finder) {
        this.script = script;
        this.finder = finder;
    }

    /** Replaces whichever the target remembers. */
    public static GlobalScript of(Script script) {
        return new GlobalScript(script, null);
    }

    /** Whichever the target remembers. The {@code finder} gives the script at a {@link Script#location}. */
    public static GlobalScript remembered(Function<String, Script> finder) {
        return new GlobalScript(null, finder);
    }

    public @Nullable Script script() {
        return script;
    }

    /** Takes up the one in the stored state, and returns whether that is another. A source that is open does not know of it then. */
    public boolean recall(@Nullable Progress progress, Reporter reporter) {
        String stored = progress == null ? null : progress.globalScript();
        Script known = script;
        if (finder == null || Objects.equals(stored, known == null ? null : known.location)) {
            return false;
        }
        script = stored == null ? null : find(finder, stored, reporter);
        return true;
    }

    /** The same, for a command that has yet to connect. */
    public void recall(Endpoints endpoints, Reporter reporter) {
        try (Target target = endpoints.target().get()) {
            recall(target.progress(), reporter);
        }
    }

    /** Comes before the owner writes any row. */
    public void store(Ownership ownership, Progress progress, Reporter reporter) {
        String former = progress.globalScript();
        if (!Objects.equals(former, toRemember())) {
            ownership.saveGlobalScript(toRemember());
            if (former != null) {
                reporter.info("The global script " + former + " is no longer used.");
            }
        }
    }

    private @Nullable String toRemember() {
        Script known = script;
        return known != null && new Scripts(List.of(known)).rewrites() ? known.location : null;
    }

    private static Script find(Function<String, Script> finder, String location, Reporter reporter) {
        try {
            Script found = finder.apply(location);
            found.logTo(reporter::info);
            reporter.info("Using the global script " + location + ", as the last run did.");
            return found;
        } catch (ReplicationException | IllegalArgumentException e) {
            throw ReplicationException.stop(
                    new Problem(
                            null,
                            "the replication last ran with the global script " + location
                                    + ", which may mask its rows, and "
                                    + Problem.firstLine(e),
                            "put that back, or name another by `run --global-script FILE`, or do without by `run --no-global-script`"));
        }
    }
}
