package millrace.engine.setup;

import static java.util.stream.Collectors.groupingBy;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Bookmark;
import millrace.api.data.Table;
import millrace.api.data.TableKind;
import millrace.api.data.TableName;
import millrace.api.source.Source;
import millrace.api.target.Destination;
import millrace.api.target.Neighbour;
import millrace.api.target.TableProgress;
import millrace.api.target.TableProgress.Phase;
import millrace.api.target.Target;
import millrace.engine.script.Hook;
import millrace.engine.setup.Settings.LoadMode;
import org.jspecify.annotations.Nullable;

/** Who else has a claim to a table at the target: another replication, or a table that this one is about to forget. */
final class Claims {
    private final Settings settings;
    private final Source source;
    private final Target target;
    private final Lookback lookback;
    private final Map<String, TableName> leaving = new HashMap<>();

    /** By a replication's id, whether it could go on from this source. */
    private final Map<String, Boolean> followsThisSource = new HashMap<>();

    /** By their copies. Most rounds never ask. */
    private @Nullable Map<String, List<Neighbour>> neighbours;

    Claims(Settings settings, Source source, Target target, Lookback lookback, Map<TableName, TableProgress> stored) {
        this.settings = settings;
        this.source = source;
        this.target = target;
        this.lookback = lookback;
        stored.forEach((table, state) -> {
            if (state.hasCopy() && lookback.isAtSource(table) && !lookback.isWanted(table)) {
                leaving.put(state.copy(), table);
            }
        });
    }

    /** Whether a reload would remove another replication's rows. Under sync those reach the source, and so come back. */
    boolean isShared(Destination destination) {
        return isShared(destination.table(), destination.name().dotted());
    }

    /** The same for a copy that has yet to take its table's new name. */
    boolean isShared(Table table, String copy) {
        return table.kind().isReplacedByLoad() && !settings.conduct().syncs() && !of(copy).isEmpty();
    }

    /** The stop for a table that has a copy, if each run would reload that unasked. */
    Optional<Problem> againstRefresh(Destination destination) {
        Table table = destination.table();
        if (!settings.conduct().refreshes()
                || !isShared(destination)
                || settings.loadOf(table) == LoadMode.REPLACE
                || settings.scriptsOf(table).overrides(Hook.BEFORE_TRUNCATE)) {
            return Optional.empty();
        }
        return Optional.of(new Problem(
                table.name(),
                "each refresh would remove the rows which the replication "
                        + of(destination).get(0).replication() + " has written to " + destination.name(),
                "give that one another table, or `millrace drop` it, or set `load: replace` to have them removed"));
    }

    /** Why another replication keeps a new table from its destination, if one does. */
    Optional<Problem> againstNewcomer(Destination destination) {
        Table table = destination.table();
        if ((table.kind() instanceof TableKind.Cd || table.kind() == TableKind.Plain.UOW)
                && !of(destination).isEmpty()) {
            return Optional.of(Problem.stageIsTaken());
        }
        // A filter may well divide a table among several, and so do the partitions of a topic.
        boolean takesAll = settings.tables().optionsOf(table).rows().where() == null && !source.isReplayed();
        return of(destination).stream()
                .filter(other -> takesAll && other.table().equals(table.name()) && followsThisSource(other))
                .findFirst()
                .map(
                        other -> new Problem(
                                table.name(),
                                "the replication " + other.replication() + " already copies it to " + destination.name()
                                        + ", so each change would be applied twice",
                                "to go on as that one, write `name: " + other.replication()
                                        + "`. To replace it, give `millrace run --once` and `millrace drop` under that name first"));
    }

    /** Why a new table may not take over a copy from one that the file no longer names. To forget that one would lose its place in the log. */
    Optional<Problem> againstSuccessor(Destination destination) {
        Table table = destination.table();
        TableName former = leaving.get(destination.name().dotted());
        if (former == null
                || settings.loadOf(table) == LoadMode.REPLACE
                || (settings.loadOf(table) == LoadMode.NONE && settings.tables().hasOwnLoad(table))
                || !target.holdsRows(destination)) {
            return Optional.empty();
        }
        return Optional.of(new Problem(
                table.name(),
                "it would go to " + destination.name() + ", which holds the rows of " + former,
                "put `tables` or the source's default schema back. Or give it its own `load: replace` to have those emptied,"
                        + " or its own `load: none` to keep them. Nothing is lost"));
    }

    /** A later mapping goes by its `as`, so one with another would pass for new, and the changes that wait would reach neither. */
    Optional<Problem> againstForgetting(TableName mapping, TableProgress state, List<Destination> newHistories) {
        MappingName former = MappingName.parse(mapping);
        if (state.phase() == Phase.DROPPED || state.since() == null || lookback.isSkipped(former.table())) {
            return Optional.empty();
        }
        String kind = KindShape.kindIn(state.shape());
        List<Destination> alike = newHistories.stream()
                .filter(heir -> KindShape.kindIn(heir.table().shape()).equals(kind))
                .toList();
        Optional<TableName> table = alike.isEmpty() ? Optional.empty() : lookback.nameNow(former.table(), state);
        return table.flatMap(name -> alike.stream()
                        .filter(heir -> heir.table().base().name().equals(name))
                        .findFirst())
                .map(
                        heir -> new Problem(
                                mapping,
                                "its changes go to " + state.copy()
                                        + ", but `as` has changed, and they would now go to " + heir.name(),
                                "put `as` back. Nothing is lost. Or end the one and start the other, by first running once with neither"));
    }

    private List<Neighbour> of(Destination destination) {
        return of(destination.name().dotted());
    }

    private List<Neighbour> of(String copy) {
        if (neighbours == null) {
            neighbours = target.neighbours().stream().collect(groupingBy(Neighbour::copy));
        }
        return neighbours.getOrDefault(copy, List.of());
    }

    private boolean followsThisSource(Neighbour other) {
        Bookmark bookmark = other.bookmark();
        return bookmark != null
                && source.hasLog()
                && followsThisSource.computeIfAbsent(other.id(), id -> holds(id, bookmark));
    }

    private boolean holds(String id, Bookmark bookmark) {
        try {
            return source.log(id).holds(bookmark);
        } catch (ReplicationException e) {
            if (e.kind() == ReplicationException.Kind.TRANSIENT) {
                throw e;
            }
            return false;
        }
    }
}
