package millrace.bench.report;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The outcomes of one race, by row and contender, in the order in which they came. */
public final class Results {
    private final Map<String, Map<String, Outcome>> rows = new LinkedHashMap<>();
    private final Set<String> contenders = new LinkedHashSet<>();

    public void add(String row, String contender, Outcome outcome) {
        contenders.add(contender);
        rows.computeIfAbsent(row, name -> new LinkedHashMap<>()).put(contender, outcome);
    }

    public boolean hasFailed(String contender) {
        return rows.values().stream().anyMatch(row -> row.get(contender) instanceof Outcome.Failed);
    }

    public boolean hasAnyFailed() {
        return contenders.stream().anyMatch(this::hasFailed);
    }

    List<String> rows() {
        return List.copyOf(rows.keySet());
    }

    List<String> contenders() {
        return List.copyOf(contenders);
    }

    Optional<Outcome> outcome(String row, String contender) {
        return Optional.ofNullable(rows.getOrDefault(row, Map.of()).get(contender));
    }

    Optional<Outcome.Measured> measured(String row, String contender) {
        return outcome(row, contender)
                .filter(Outcome.Measured.class::isInstance)
                .map(Outcome.Measured.class::cast);
    }
}
