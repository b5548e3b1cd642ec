package millrace.engine;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Table;
import millrace.api.source.Log;
import millrace.api.source.Source;
import millrace.api.target.Progress;
import millrace.api.target.Target;
import millrace.engine.setup.Agenda;
import millrace.engine.setup.Continuity;
import millrace.engine.setup.Settings;
import org.jspecify.annotations.Nullable;

/**
 * All that would stop a run, or keep a table out of it.
 *
 * @param warnings what stops nothing, and may be a slip
 * @param retention in words, how long the source will keep its log
 */
public record Checkup(List<Table> tables, List<Problem> problems, List<String> warnings, String retention) {
    /** Stands in for the id of a replication that has none yet. The source holds nothing under it. */
    private static final String NO_ID = "new";

    /** Changes nothing in either database. */
    public static Checkup of(Source source, Target target, Settings settings) {
        settings.scripts().compile();
        Progress progress = target.progress();
        Log log = source.log(progress == null ? NO_ID : progress.id());
        List<Problem> problems =
                new ArrayList<>(sameDatabase(source, target).stream().toList());
        List<Problem> ofLog = Continuity.problems(log, progress);
        problems.addAll(ofLog);
        if (!ofLog.isEmpty() && progress != null && progress.bookmark() != null) {
            // Nothing can be said of the tables across a gap.
            return new Checkup(List.of(), problems, List.of(), log.backlog(null).retention());
        }
        Agenda agenda = Agenda.draw(settings, source, target, progress);
        awaited(log, progress).ifPresent(problems::add);
        problems.addAll(agenda.problems());
        problems.addAll(agenda.blockedProblems());
        return new Checkup(
                agenda.tables(),
                problems,
                agenda.idleEntries(),
                log.backlog(null).retention());
    }

    /** Once there are tables, a log that has gone is a gap. */
    static Optional<Problem> awaited(Log log, @Nullable Progress progress) {
        return progress == null || progress.tables().isEmpty() ? log.awaited() : Optional.empty();
    }

    public Checkup and(List<Problem> more) {
        return new Checkup(
                tables, Stream.concat(problems.stream(), more.stream()).toList(), warnings, retention);
    }

    public static void confirmDistinct(Source source, Target target) {
        sameDatabase(source, target).ifPresent(problem -> {
            throw ReplicationException.stop(problem);
        });
    }

    private static Optional<Problem> sameDatabase(Source source, Target target) {
        return source.identity().equals(target.identity())
                ? Optional.of(new Problem(
                        null, "the source and the target are the same database", "name another database as the target"))
                : Optional.empty();
    }
}
