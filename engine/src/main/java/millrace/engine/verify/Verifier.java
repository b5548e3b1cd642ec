package millrace.engine.verify;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.TableName;
import millrace.api.target.Difference;
import millrace.api.target.Progress;
import millrace.api.target.Target;
import millrace.engine.compare.Comparison;
import millrace.engine.connect.Endpoints;
import millrace.engine.report.Reporter;
import millrace.engine.setup.Settings;

/** Compares tables with their copies, and looks again at each whose first look proves nothing. Changes neither database. */
public final class Verifier {
    private static final int LOOKS = 3;

    private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(1);

    private final Settings settings;
    private final Reporter reporter;
    private final Map<TableName, Finding> found = new TreeMap<>();
    private final Set<TableName> done = new HashSet<>();
    private final Map<TableName, Integer> looks = new HashMap<>();

    /** For a table that is unsettled, the rows that have differed at every look. */
    private final Map<TableName, Set<String>> suspects = new HashMap<>();

    private Verifier(Settings settings, Reporter reporter) {
        this.settings = settings;
        this.reporter = reporter;
    }

    /** In order of name. */
    public static List<Finding> verify(
            Endpoints endpoints, Settings settings, Predicate<TableName> wanted, Reporter reporter) {
        return new Verifier(settings, reporter).run(endpoints, wanted);
    }

    /** As {@link #requireRun}, but also for one that has given up its log and has yet to open it anew. */
    public static Progress requireTables(Target target) {
        Progress progress = target.progress();
        return progress == null || progress.tables().isEmpty() ? requireRun(target) : progress;
    }

    /** The stored state of a replication that has been set up. */
    public static Progress requireRun(Target target) {
        Progress progress = target.progress();
        if (progress == null || progress.bookmark() == null) {
            throw ReplicationException.stop(
                    new Problem(null, "the replication has not been set up at this target", "`millrace run` it first"));
        }
        return progress;
    }

    /** The same, at a target whose rows can be read. */
    public static Progress requireCopies(Target target) {
        if (target.pace().everyChange()) {
            throw ReplicationException.stop(Problem.NO_COPIES);
        }
        return requireRun(target);
    }

    private List<Finding> run(Endpoints given, Predicate<TableName> wanted) {
        settings.conduct().global().recall(given, reporter);
        Endpoints endpoints = given;
        for (int failures = 0; ; ) {
            try {
                if (!endpoints.withBoth(
                        (source, target) -> new Look(source, target, given.reverse(), settings, reporter)
                                .take(table -> wanted.test(table) && !done.contains(table), this::add))) {
                    endpoints = given.inText();
                    continue;
                }
                if (done.containsAll(found.keySet())) {
                    return List.copyOf(found.values());
                }
                // A table that is no longer there would be looked for without end.
                found.keySet().retainAll(done);
            } catch (ReplicationException e) {
                if (e.isOfAlteredTable()) {
                    if (done.contains(e.table())) {
                        throw ReplicationException.stop(new Problem(
                                e.table(), "it keeps being altered", "let `millrace run` catch up, and verify again"));
                    }
                    add(
                            Finding.uncompared(
                                    e.table(),
                                    "it was altered or rewritten, and the replication has yet to follow that"),
                            false);
                } else if (e.kind() != ReplicationException.Kind.TRANSIENT || ++failures == LOOKS) {
                    throw e;
                }
            }
            LockSupport.parkNanos(BETWEEN_LOOKS.toNanos());
        }
    }

    private void add(Finding finding, boolean settled) {
        TableName table = finding.table();
        Finding judged = settled ? finding : narrowed(finding);
        found.put(table, judged);
        if (settled || judged.isEqual() || looks.merge(table, 1, Integer::sum) == LOOKS) {
            done.add(table);
        }
    }

    /** A truncation or a cascade was in flight. A row that was equal at some look is sound. */
    private Finding narrowed(Finding finding) {
        Comparison.Result result = finding.result();
        if (result == null) {
            return finding;
        }
        if (result.complete()) {
            Set<String> names =
                    result.differences().stream().map(Difference::name).collect(Collectors.toCollection(HashSet::new));
            names.retainAll(suspects.getOrDefault(finding.table(), names));
            suspects.put(finding.table(), names);
            if (names.isEmpty()) {
                return new Finding(
                        finding.table(),
                        new Comparison.Result(result.rows(), result.heldRows(), List.of(), true),
                        finding.inFlight(),
                        "",
                        finding.scripted());
            }
        }
        return Finding.uncompared(
                finding.table(),
                "some rows differ, and a truncation, a cascade or a large backlog on its way may be why");
    }
}
