package millrace.engine.sync;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Column;
import millrace.api.data.ColumnType;
import millrace.api.data.Table;
import millrace.api.source.StillLog;
import millrace.api.sync.Peer;
import millrace.api.target.Destination;
import millrace.api.target.Inspection;
import millrace.api.target.Target;
import millrace.engine.setup.Settings;
import millrace.engine.setup.Strandings;
import org.jspecify.annotations.Nullable;

/**
 * The tables of both sides in pairs, and what keeps the branch's changes from being written to the hub.
 *
 * @param atHub where each pair's two tables go
 */
record Pairs(List<Pair> all, List<Destination> atHub, List<Problem> problems) {
    /** Changes nothing. The {@code copies} are at the branch, and the {@code tables} are those same ones as its survey has them. */
    static Pairs of(List<Destination> copies, List<Table> tables, Peer source, Target hub, Settings settings) {
        return reading(
                copies,
                tables.stream()
                        .map(table -> Shapes.Reading.of(table, StillLog.Always.NOW, ""))
                        .toList(),
                table -> false,
                source,
                hub,
                settings);
    }

    /**
     * The same, where some may be read in a former shape.
     *
     * @param reloaded whether one of the hub's tables may have been loaded after a change that waits
     */
    static Pairs reading(
            List<Destination> copies,
            List<Shapes.Reading> readings,
            Predicate<Table> reloaded,
            Peer source,
            Target hub,
            Settings settings) {
        Pairs pairs = new Pairs(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        Map<String, Shapes.Reading> byName = new HashMap<>();
        readings.forEach(reading -> byName.put(reading.present().name().toString(), reading));
        Map<Pair, Destination> copyOf = new HashMap<>();
        for (Destination copy : copies) {
            String name = spelledAs(copy.name().toString(), byName.keySet());
            if (name == null) {
                throw ReplicationException.retry("the target no longer has " + copy.name());
            }
            pairs.pair(copy, requireNonNull(byName.get(name)), reloaded.test(copy.table()), source, hub, settings)
                    .ifPresent(pair -> {
                        pairs.all.add(pair);
                        copyOf.put(pair, copy);
                    });
        }
        Inspection rising =
                hub.inspect(pairs.all.stream().map(Pair::risingMapping).toList());
        Inspection twins = hub.inspect(pairs.all.stream().map(Pair::twinMapping).toList());
        (rising.problems().isEmpty() ? twins : rising)
                .problems()
                .forEach(problem -> pairs.problems.add(Uplink.reversed(problem)));
        for (int place = 0; place < pairs.all.size(); place++) {
            pairs.compare(
                    requireNonNull(copyOf.get(pairs.all.get(place))),
                    rising.destinations().get(place));
        }
        pairs.atHub.addAll(rising.destinations());
        pairs.atHub.addAll(twins.destinations());
        return pairs;
    }

    /** A server may fold the case of a name. */
    private static @Nullable String spelledAs(String name, Collection<String> names) {
        return names.contains(name)
                ? name
                : names.stream().filter(name::equalsIgnoreCase).findFirst().orElse(null);
    }

    private Optional<Pair> pair(
            Destination copy,
            Shapes.Reading reading,
            boolean reloaded,
            Peer source,
            Target hubTarget,
            Settings settings) {
        Table logged = reading.present();
        Table hub = copy.table();
        List<String> names = logged.columns().stream().map(Column::name).toList();
        List<Integer> places = new ArrayList<>();
        int before = problems.size();
        for (Column column : hub.columns()) {
            String name = spelledAs(copy.mapping().nameOf(column.name()), names);
            if (name == null) {
                problem(hub, "its copy has no column " + column.name(), "add it there");
                return Optional.empty();
            }
            places.add(names.indexOf(name));
        }
        if (!copy.key().equals(hub.key())
                || !hub.key().stream().map(places::get).sorted().toList().equals(logged.key())) {
            problem(
                    hub,
                    "its key is (" + String.join(", ", hub.namesOf(hub.keyInOrder()))
                            + "), and its copy has another, or none",
                    "give " + copy.name() + " the same primary key");
        }
        Map<Integer, UnaryOperator<String>> foldings = new HashMap<>();
        for (int column : hub.key()) {
            ColumnType type = hub.columns().get(column).type();
            String collation = logged.columns().get(places.get(column)).type().collation();
            if (!collation.isEmpty()) {
                (collation.equals(type.collation()) ? source.folding(type) : Optional.<UnaryOperator<String>>empty())
                        .ifPresentOrElse(
                                folding -> foldings.put(column, folding),
                                () -> problem(
                                        hub,
                                        "sync cannot tell which values of its key "
                                                + hub.columns().get(column).name() + " the two sides take for equal",
                                        "give that column a collation that compares exactly, or on MySQL the same one at both sides"));
            }
        }
        if (hub.key().stream().map(placesIn(reading, places)::get).anyMatch(place -> place < 0)) {
            problem(hub, "the target changed its rows before it had this key", Strandings.skipping(hub.name()));
        }
        return problems.size() > before
                ? Optional.empty()
                : Optional.of(new Pair(
                        hub,
                        logged,
                        reading.logged(),
                        placesIn(reading, places),
                        LateColumns.of(hub, reading, placesIn(reading, places), reloaded, hubTarget),
                        foldings,
                        settings.conflictRuleOf(hub)));
    }

    /** A column that the shape lacks has no place. */
    private static List<Integer> placesIn(Shapes.Reading reading, List<Integer> presentPlaces) {
        List<String> names =
                reading.logged().columns().stream().map(Column::name).toList();
        return reading.present().namesOf(presentPlaces).stream()
                .map(name -> names.indexOf(reading.formerNames().getOrDefault(name, "")))
                .toList();
    }

    private void compare(Destination copy, Destination original) {
        Table hub = copy.table();
        if (!original.exists()) {
            throw ReplicationException.retry("the source no longer has " + hub);
        }
        if (!original.uniqueColumns().containsAll(copy.uniqueColumns())) {
            problem(
                    hub,
                    "its copy has a unique index that it lacks, and so could never hold all of its rows",
                    "drop that index at the target, or create it at the source");
        }
        if (Stream.of(copy, original).anyMatch(side -> side.traits().contains(Destination.Trait.DELETED_BY_CASCADE))) {
            problem(
                    hub,
                    "a foreign key would cascade from Millrace's deletes to rows that the other side has not seen",
                    "GRANT SET ON PARAMETER session_replication_role to Millrace's role at both sides, or make that key ON DELETE NO ACTION");
        }
    }

    private void problem(Table table, String cause, String remedy) {
        problems.add(new Problem(table.name(), cause, remedy));
    }
}
