package millrace.engine.load;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import millrace.api.connector.Problem;
import millrace.api.data.TableName;
import millrace.api.source.Source;
import millrace.api.target.Destination;

/**
 * Puts tables in waves, parents first. A foreign key that the target enforces has to be kept to. One that only the source has gives way
 * in a circle.
 *
 * @param atSource the parents of each of the source's tables
 */
public record LoadOrder(Map<TableName, Set<TableName>> atSource) {
    /** With no key enforced, there is one wave. */
    public static final LoadOrder AS_ENFORCED = new LoadOrder(Map.of());

    /** A load that a log goes on from is the faster for copying all tables side by side. */
    static LoadOrder of(Source source, List<Destination> destinations) {
        return source.hasLog() || destinations.size() < 2
                ? AS_ENFORCED
                : new LoadOrder(source.parents(
                        destinations.stream().map(Destination::table).toList()));
    }

    /** Those that no order can load. */
    public static List<Problem> problems(List<Destination> destinations) {
        Set<Destination> placed =
                AS_ENFORCED.waves(destinations).stream().flatMap(List::stream).collect(Collectors.toSet());
        return destinations.stream()
                .filter(destination -> !placed.contains(destination))
                .map(
                        destination -> new Problem(
                                destination.table().name(),
                                "the target enforces foreign keys that lead from " + destination.name()
                                        + " into a circle, so no order can load it",
                                "add them after the load, or at PostgreSQL let the target's role suspend them (see docs/postgresql.md)"))
                .toList();
    }

    /** Leaves out those that have {@link #problems}. */
    List<List<Destination>> waves(List<Destination> destinations) {
        return waves(destinations, List::of, false);
    }

    /** All in one list, which ends with those that have {@link #problems}. */
    List<Destination> sorted(List<Destination> destinations) {
        return Stream.concat(waves(destinations).stream().flatMap(List::stream), destinations.stream())
                .distinct()
                .toList();
    }

    /** The waves of {@link Ties#groups}. */
    List<List<List<Destination>>> wavesOfGroups(Collection<List<Destination>> groups) {
        return waves(List.copyOf(groups), group -> group, true);
    }

    private <T> List<List<T>> waves(List<T> units, Function<T, List<Destination>> members, boolean grouped) {
        Map<TableName, Integer> byCopy = new HashMap<>();
        Map<TableName, List<Integer>> byOrigin = new HashMap<>();
        for (int unit = 0; unit < units.size(); unit++) {
            for (Destination member : members.apply(units.get(unit))) {
                byCopy.put(member.name(), unit);
                byOrigin.computeIfAbsent(originOf(member), unused -> new ArrayList<>())
                        .add(unit);
            }
        }
        Map<Integer, Parents> waiting = new LinkedHashMap<>();
        for (int unit = 0; unit < units.size(); unit++) {
            Parents parents = new Parents(new HashSet<>(), new HashSet<>());
            for (Destination member : members.apply(units.get(unit))) {
                if (!grouped) {
                    member.parents().stream()
                            .flatMap(parent -> Stream.ofNullable(byCopy.get(parent)))
                            .forEach(parents.enforced()::add);
                }
                atSource.getOrDefault(originOf(member), Set.of()).stream()
                        .filter(parent -> !parent.equals(originOf(member)))
                        .forEach(parent -> parents.all().addAll(byOrigin.getOrDefault(parent, List.of())));
            }
            parents.all().remove(unit);
            parents.all().addAll(parents.enforced());
            waiting.put(unit, parents);
        }
        List<List<T>> waves = new ArrayList<>();
        for (List<Integer> wave = next(waiting); !wave.isEmpty(); wave = next(waiting)) {
            waves.add(wave.stream().map(units::get).toList());
            wave.forEach(waiting::remove);
        }
        return waves;
    }

    /** If all wait for another, the first of a circle that waits for nothing outside itself. */
    private static List<Integer> next(Map<Integer, Parents> waiting) {
        List<Integer> free = waiting.entrySet().stream()
                .filter(unit -> unit.getValue().all().stream().noneMatch(waiting::containsKey))
                .map(Map.Entry::getKey)
                .toList();
        if (!free.isEmpty()) {
            return free;
        }
        // A unit's ancestors include all of theirs, so those with the fewest are such a circle.
        return waiting.entrySet().stream()
                .filter(unit -> unit.getValue().enforced().stream().noneMatch(waiting::containsKey))
                .map(unit -> Map.entry(unit.getKey(), lineage(unit.getKey(), waiting)))
                .min(Map.Entry.comparingByValue())
                .map(first -> List.of(first.getKey()))
                .orElse(List.of());
    }

    /** Counts the unit and its ancestors that are waiting. */
    private static int lineage(int unit, Map<Integer, Parents> waiting) {
        Set<Integer> found = new HashSet<>();
        Deque<Integer> open = new ArrayDeque<>(List.of(unit));
        while (!open.isEmpty()) {
            int next = open.pop();
            Parents parents = waiting.get(next);
            if (parents != null && found.add(next)) {
                open.addAll(parents.all());
            }
        }
        return found.size();
    }

    private static TableName originOf(Destination destination) {
        return destination.table().origin().name();
    }

    private record Parents(Set<Integer> enforced, Set<Integer> all) {}
}
