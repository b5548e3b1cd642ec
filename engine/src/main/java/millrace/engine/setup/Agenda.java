package millrace.engine.setup;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import millrace.api.connector.Problem;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.source.Evolution;
import millrace.api.source.Source;
import millrace.api.target.Destination;
import millrace.api.target.Progress;
import millrace.api.target.Target;
import org.jspecify.annotations.Nullable;

/**
 * What a run has to do, and what stands in its way. {@code check} prints the problems that {@code run} stops at.
 *
 * @param destinations the tables to replicate
 * @param fresh those of them that start from an empty copy: new ones, unfinished loads, and copies that the user removed
 * @param revisions what some of them need first
 * @param lineages see {@link Evolution#lineage()}, for those that have a past
 * @param busy those of {@link Hints#busy()} whose reload can go on
 * @param departed those that the source no longer has, whose last changes are yet to be applied
 * @param interims those that are in a former shape for now, each with the table that the source has
 * @param postponed the source's tables that those stand in for, and their other mappings. Requests for them wait too.
 * @param dropped tables that the source no longer has, and for which nothing more can be done, each with any known reason why it misses its last changes
 * @param blocked tables that cannot be replicated as they are. The others go on without them.
 * @param forgotten tables with stored state that are no longer wanted
 * @param lapsing by their stored names, the tables that a user has told to go on without some of their changes
 * @param stranded under sync, by their stored names, the tables that stop the run if changes wait for them at the target
 * @param uncapturable replicated tables that the log can no longer describe
 * @param idleEntries in words, what under {@code tables} has no effect on a new replication
 * @param problems what stops the run
 */
public record Agenda(
        List<Destination> destinations,
        List<Destination> fresh,
        List<Revision> revisions,
        Map<Table, String> lineages,
        Set<TableName> busy,
        Set<Table> departed,
        Map<Table, Table> interims,
        Set<Table> postponed,
        Map<TableName, Optional<String>> dropped,
        Map<Table, List<Problem>> blocked,
        Set<TableName> forgotten,
        Set<TableName> lapsing,
        Map<TableName, Problem> stranded,
        Set<TableName> uncapturable,
        List<String> idleEntries,
        List<Problem> problems) {
    /** Reads both databases, and changes neither. */
    public static Agenda draw(Settings settings, Source source, Target target, @Nullable Progress progress) {
        return draw(settings, source, target, progress, Hints.NONE);
    }

    public static Agenda draw(
            Settings settings, Source source, Target target, @Nullable Progress progress, Hints hints) {
        return new AgendaDraft(settings, source, target, progress, hints).draw();
    }

    static Agenda blank() {
        return new Agenda(
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new HashMap<>(),
                new HashSet<>(),
                new HashSet<>(),
                new HashMap<>(),
                new LinkedHashSet<>(),
                new TreeMap<>(),
                new LinkedHashMap<>(),
                new TreeSet<>(),
                new HashSet<>(),
                new HashMap<>(),
                new HashSet<>(),
                new ArrayList<>(),
                new ArrayList<>());
    }

    /** Those that the source has. */
    public List<Table> tables() {
        return Stream.concat(
                        destinations.stream()
                                .map(Destination::table)
                                .filter(table -> !departed.contains(table) && !interims.containsKey(table)),
                        postponed.stream())
                .toList();
    }

    boolean postpones(TableName name) {
        return Stream.concat(postponed.stream(), interims.keySet().stream())
                .anyMatch(table -> table.name().equals(name));
    }

    public List<Problem> blockedProblems() {
        return blocked.values().stream().flatMap(List::stream).toList();
    }
}
