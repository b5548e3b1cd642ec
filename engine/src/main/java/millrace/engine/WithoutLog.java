package millrace.engine;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import millrace.api.connector.Problem;
import millrace.api.data.TableName;
import millrace.api.source.Source;
import millrace.api.target.Ownership;
import millrace.api.target.Progress;
import millrace.api.target.TableProgress;
import millrace.engine.report.Words;
import millrace.engine.setup.Conduct;
import millrace.engine.setup.Preparation;

/** The start and the end of a session that copies whole tables and follows no log. */
final class WithoutLog {
    private WithoutLog() {}

    /** Returns false if a pause forbids it. A refresh that is cut off goes on with the tables that are still marked. */
    static boolean markForRefresh(Run run, Source source, Ownership ownership) {
        Progress progress = ownership.progress();
        if (ownership.confirmPause()) {
            if (run.goal == Goal.CAUGHT_UP) {
                throw Pausing.cannotFinish();
            }
            run.reporter.info("Paused, so this refresh is left out.");
            return false;
        }
        // A copy that follows a log stops the run, and has to be able to go on following.
        if (source.log(progress.id()).check(progress.bookmark()).isEmpty()) {
            Map<TableName, TableProgress> marked = new HashMap<>(progress.tables());
            marked.values()
                    .removeIf(state -> !Set.of(
                                    TableProgress.Phase.FOLLOWING,
                                    TableProgress.Phase.INDEXING,
                                    TableProgress.Phase.REPAIRING)
                            .contains(state.phase()));
            marked.replaceAll((table, state) -> state.in(TableProgress.Phase.RELOADING));
            ownership.save(marked);
        }
        run.oweRefresh(false);
        return true;
    }

    /** A run that has loaded nothing cannot say that the copy is current. */
    static void end(Run run, Preparation.Ready ready) {
        List<Problem> problems = new ArrayList<>(ready.agenda().blockedProblems());
        boolean mirrors = run.settings.conduct().mode() == Conduct.Mode.MIRROR;
        if (mirrors && ready.agenda().fresh().isEmpty() && run.goal != Goal.SETTLED) {
            problems.add(new Problem(
                    null,
                    "the source has no log to follow, and its tables have been loaded before",
                    "write `mode: refresh`, or " + Problem.RELOAD_ALL));
        }
        Problem.stopAtAny(problems);
        if (mirrors) {
            run.reporter.info("The source has no log, so later changes to it are not copied.");
        } else if (run.goal != Goal.SETTLED || run.lasts()) {
            // Any other run serves a command, which loads only what it has asked for.
            run.reporter.info("Refreshed " + Words.count(ready.destinations().size(), "table") + ".");
        }
    }
}
