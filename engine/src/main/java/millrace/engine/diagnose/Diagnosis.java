package millrace.engine.diagnose;

import static java.util.Objects.requireNonNullElse;

import java.util.Comparator;
import java.util.List;
import millrace.api.connector.Problem;
import millrace.api.data.Bookmark;
import millrace.api.data.Table;
import millrace.api.source.Log;
import millrace.api.source.Source;
import millrace.api.target.Destination;
import millrace.api.target.Examination;
import millrace.api.target.History;
import millrace.api.target.Progress;
import millrace.api.target.Target;
import millrace.engine.setup.Agenda;
import millrace.engine.setup.Settings;

/**
 * The tables that have needed compensation or stopped the last run, or whose key the source does not keep unique: the worst first.
 *
 * @param others how many tables there was no cause to look into
 * @param problems what would stop a run, such as a configured key that cannot be used
 */
public record Diagnosis(List<Finding> findings, int others, List<Problem> problems) {
    /** One table. */
    public record Finding(Evidence evidence, Verdict verdict) {}

    private static final Comparator<Finding> RANK = Comparator.<Finding>comparingLong(
                    finding -> -finding.evidence().counts().lasting().total())
            .thenComparing(finding -> finding.verdict().cause())
            .thenComparingLong(finding -> -finding.evidence().counts().catchUp().total())
            .thenComparing(finding -> finding.evidence().table());

    /** Changes nothing in either database, but reads each of those tables once at both. */
    public static Diagnosis of(Source source, Target target, Settings settings, Progress progress) {
        Agenda agenda = Agenda.draw(settings, source, target, progress);
        List<Destination> destinations = agenda.destinations();
        List<Finding> findings = destinations.stream()
                .filter(destination -> destination.exists() && isSuspect(destination, progress))
                .map(destination -> gather(destination, source, target, settings, progress))
                .map(evidence -> new Finding(evidence, Verdict.on(evidence)))
                .sorted(RANK)
                .toList();
        return new Diagnosis(findings, destinations.size() - findings.size(), agenda.problems());
    }

    private static boolean isSuspect(Destination destination, Progress progress) {
        return progress.countsOf(destination.table().name()).compensated().total() > 0
                || requireNonNullElse(progress.error(), "").contains(destination.table() + ": ")
                || (!destination.key().isEmpty() && !destination.keyIsEnforcedAtSource());
    }

    private static Evidence gather(
            Destination destination, Source source, Target target, Settings settings, Progress progress) {
        Table table = destination.table();
        Examination examination = target.examine(destination);
        return new Evidence(
                table.name(),
                progress.countsOf(table.name()),
                progress.historyOf(table.name()),
                new Keys(
                        table.namesOf(table.key()),
                        examination.primaryKey(),
                        table.namesOf(destination.mapping().key()),
                        table.namesOf(destination.key())),
                source.census(table, destination.key()).orElse(null),
                target.census(destination).orElse(null),
                examination.otherWriters(),
                settings.scriptsOf(table).keepsRows(),
                isCatchingUp(progress.historyOf(table.name()), progress, source.log(progress.id())));
    }

    private static boolean isCatchingUp(History history, Progress progress, Log log) {
        String until = history.catchUpUntil();
        Bookmark bookmark = progress.bookmark();
        return until != null
                && bookmark != null
                && !log.position(bookmark.position()).covers(log.position(until));
    }
}
