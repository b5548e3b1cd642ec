package millrace.engine;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import millrace.api.connector.Problem;
import millrace.api.data.TableName;
import millrace.api.source.Evolution;
import millrace.api.source.Source;
import millrace.api.target.Progress;
import millrace.api.target.Requests;
import millrace.api.target.TableProgress.Phase;
import millrace.api.target.Target;
import millrace.engine.setup.Agenda;
import millrace.engine.setup.Revision;
import millrace.engine.setup.Settings;
import millrace.engine.verify.Verifier;

/** Tries out a user's requests before they are stored. One that cannot be carried out would stop the running process, and every later one. */
record Petition(Settings settings, Source source, Target target) {

    /** Returns what to store. A renamed table's request goes under its former name too, which its state still has. */
    Requests vet(Requests requests) {
        Progress progress = Verifier.requireTables(target);
        if (!progress.running()) {
            Problem.stopAtAny(source.log(progress.id()).check(progress.bookmark()));
        }
        Agenda agenda = Agenda.draw(settings, source, target, progress.with(requests));
        if (!agenda.problems().isEmpty() && !awaitOtherRefreshes(agenda.problems(), requests, progress)) {
            Problem.stopAtAny(agenda.problems());
        }
        Map<TableName, Phase> stored = new HashMap<>(requests.tables());
        for (Revision revision : agenda.revisions()) {
            Evolution evolution = revision.evolution();
            Phase asked = requests.reloadOf(evolution.table().name());
            if (asked != null) {
                stored.put(evolution.former(), asked);
            }
        }
        return new Requests(stored, false);
    }

    /** Where several tables have stopped the run, each may be refreshed in its turn. */
    private boolean awaitOtherRefreshes(List<Problem> problems, Requests requests, Progress progress) {
        return problems.stream()
                        .allMatch(problem -> problem.table() != null
                                && !requests.tables().containsKey(problem.table())
                                && Problem.asksForRefresh(problem.remedy()))
                && Agenda.draw(settings, source, target, progress).problems().containsAll(problems);
    }
}
