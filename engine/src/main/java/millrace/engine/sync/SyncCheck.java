package millrace.engine.sync;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.TableName;
import millrace.api.source.Source;
import millrace.api.source.Survey;
import millrace.api.sync.Peer;
import millrace.api.target.Destination;
import millrace.api.target.Progress;
import millrace.api.target.TableProgress;
import millrace.api.target.Target;
import millrace.engine.connect.Reverse;
import millrace.engine.script.Hook;
import millrace.engine.setup.Agenda;
import millrace.engine.setup.ConflictRule;
import millrace.engine.setup.Settings;
import millrace.engine.setup.Strandings;
import org.jspecify.annotations.Nullable;

/** What stands in the way of a two-way replication, beyond what would stop its first direction. Changes nothing. */
public final class SyncCheck {
    private static final String ANEW =
            "stop all writes, give `millrace run --once` and `millrace drop` under its former mode, and run it anew. With `load: none` equal rows stay";

    private SyncCheck() {}

    /** A one-way run would neither mark its transactions nor read the log that the target keeps. */
    public static void confirmOneWay(Target target, String id) {
        if (target.sync().seen(id) != null) {
            throw ReplicationException.stop(
                    new Problem(null, "the replication was set up with `mode: sync`", "put that back, or " + ANEW));
        }
    }

    static List<Problem> ofSetUp(Target target, Settings settings, @Nullable Progress progress) {
        List<Problem> problems = new ArrayList<>();
        if (settings.scripts().executes()
                || !settings.scripts().mapping().isEmpty()
                || settings.scripts().overrides(Hook.BEFORE_TRUNCATE)) {
            problems.add(new Problem(
                    null,
                    "a script has a mapping event, an execute event or onBeforeTruncate, which could make the two sides of `mode: sync` differ",
                    "take those events out of it, or run this replication without that script"));
        }
        if (settings.conflictRules().contains(ConflictRule.SCRIPT)
                && Stream.of(Hook.CONFLICT, Hook.LATE_CONFLICT).noneMatch(settings.scripts()::overrides)) {
            problems.add(new Problem(
                    null,
                    "`conflicts` is `script`, and no script has onConflict",
                    "override it, or name another rule"));
        }
        if (progress != null && progress.bookmark() != null && target.sync().seen(progress.id()) == null) {
            problems.add(new Problem(
                    null, "the replication was set up as a one-way one", "take `mode: sync` out, or " + ANEW));
        }
        return problems;
    }

    /** The source is a {@link MarkedSource}. This also finds what would lose rows and stop nothing. */
    public static List<Problem> of(Reverse reverse, Source source, Target target, Settings settings) {
        Progress progress = target.progress();
        List<Problem> problems = new ArrayList<>(ofSetUp(target, settings, progress));
        Agenda agenda = Agenda.draw(settings, source, target, progress);
        Set<TableName> unsound = agenda.problems().stream()
                .flatMap(problem -> Stream.ofNullable(problem.table()))
                .collect(Collectors.toSet());
        agenda.revisions()
                .forEach(revision -> unsound.add(revision.destination().table().name()));
        List<Destination> copies = agenda.destinations().stream()
                .filter(copy -> copy.exists() && !agenda.departed().contains(copy.table()))
                .filter(copy -> progress == null
                        || !isBeingCreated(progress.tables().get(copy.table().name())))
                .toList();
        Peer hubSource = ((MarkedSource) source).peer();
        try (Target hub = Uplink.open(reverse, progress == null ? "new" : progress.id());
                MarkedSource branch = new MarkedSource(reverse.source().get())) {
            Progress back = hub.progress();
            String logId = back == null ? "new" : back.id();
            List<Problem> ofLog = branch.log(logId).check(back == null ? null : back.bookmark());
            ofLog.forEach(problem -> problems.add(Uplink.reversed(problem)));
            // A running process has the branch's log, and meets these itself.
            if (ofLog.isEmpty() && back != null && progress != null && !progress.running()) {
                Strandings.findWithoutLog(hubSource, agenda, progress);
                problems.addAll(new Clearance(branch, progress.id(), agenda, progress).problems(back));
            }
            Survey survey = branch.survey(Uplink.named(copies), logId);
            survey.captureProblems().forEach(problem -> problems.add(Uplink.reversed(problem)));
            Pairs pairs = Pairs.of(
                    copies.stream()
                            .filter(copy -> !unsound.contains(copy.table().name()))
                            .toList(),
                    survey.tables(),
                    hubSource,
                    hub,
                    settings);
            problems.addAll(pairs.problems());
            problems.addAll(Numbers.ofPairs(pairs.all(), hubSource, branch.peer()));
        }
        problems.addAll(Numbers.ofUncopied(
                agenda.destinations().stream()
                        .filter(copy -> !copy.exists())
                        .map(Destination::table)
                        .toList(),
                hubSource));
        return problems;
    }

    private static boolean isBeingCreated(@Nullable TableProgress table) {
        return table != null && table.created() && table.phase() != TableProgress.Phase.FOLLOWING;
    }

    /** Hands over each of the target's tables that lacks whole old rows, while the remedy can be run. */
    public static void fix(Reverse reverse, Source source, Target target, Settings settings, Consumer<Problem> fixer) {
        List<Destination> copies =
                Agenda.draw(settings, source, target, target.progress()).destinations();
        try (Source branch = reverse.source().get()) {
            branch.survey(Uplink.named(copies), null).tables().stream()
                    .filter(table -> !table.fullBeforeImages())
                    .forEach(table -> fixer.accept(branch.lackOfBeforeImages(table, "at the target, sync")));
        }
    }
}
