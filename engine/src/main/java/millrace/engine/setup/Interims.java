package millrace.engine.setup;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import millrace.api.data.Bookmark;
import millrace.api.data.Position;
import millrace.api.data.Table;
import millrace.api.data.TableKind;
import millrace.api.data.TableName;
import millrace.api.source.Evolution;
import millrace.api.source.Log;
import millrace.api.source.Past;
import millrace.api.source.Survey;
import millrace.api.target.Progress;
import millrace.api.target.TableProgress.Phase;

/**
 * Finds the tables that have to stay in a former shape for now. A copy takes a table's present columns at once, but a history would
 * then lose the older rows' values. So it follows the log in the {@linkplain Log#interim shape that those have}, and is altered
 * afterwards. A stream reads a table in one shape, so the table's other mappings do the same, or wait if they are to be loaded anyway.
 *
 * @param evolutions by the survey's tables
 */
record Interims(
        Settings settings,
        Progress progress,
        Log log,
        Survey survey,
        Map<Table, Evolution> evolutions,
        Map<TableName, Past> pasts) {
    /** What each mapping that has one is to be followed as, by its present table. */
    Map<Table, Evolution> find(Set<TableName> outgrown) {
        Bookmark bookmark = progress.bookmark();
        if (bookmark == null) {
            return Map.of();
        }
        Map<Table, Evolution> found = new HashMap<>();
        survey.tables().stream().collect(Collectors.groupingBy(Table::origin)).values().stream()
                .filter(mappings -> mappings.stream().anyMatch(this::mayNeedOne) && mayHaveOne(mappings))
                .forEach(mappings -> found.putAll(of(mappings, log.position(bookmark.position()), outgrown)));
        return found;
    }

    private Map<Table, Evolution> of(List<Table> mappings, Position applied, Set<TableName> outgrown) {
        Map<Table, Evolution> found = new HashMap<>();
        for (Table table : mappings) {
            Evolution whole = evolutions.get(table);
            if (whole != null && pastOf(whole).since() != null) {
                boolean ended =
                        outgrown.contains(MappingName.parse(whole.former()).table());
                Optional<Evolution> interim = log.interim(whole, pastOf(whole), applied, ended);
                if (interim.isEmpty()) {
                    return Map.of();
                }
                found.put(table, interim.get());
            }
        }
        return found.values().stream()
                .map(interim -> interim.table().origin())
                .distinct()
                .filter(base -> keepsCascades(mappings.get(0).origin(), base))
                .map(base -> allOn(base, found, applied))
                .filter(level -> level.size() == found.size())
                .findFirst()
                .orElse(Map.of());
    }

    /** Those that have this base now or next. Mappings are altered in turn, so a kill may have left some of them a step behind. */
    private Map<Table, Evolution> allOn(Table base, Map<Table, Evolution> found, Position applied) {
        Predicate<Evolution> isOn = interim -> interim.table().origin().equals(base);
        Map<Table, Evolution> level = new HashMap<>();
        found.forEach((table, interim) -> {
            Evolution whole = requireNonNull(evolutions.get(table));
            Optional.of(interim)
                    .filter(isOn)
                    .or(() -> log.interim(whole, pastOf(whole), applied, true).filter(isOn))
                    .ifPresent(step -> level.put(table, step));
        });
        return level;
    }

    /** An aggregate has no use for a column that can be dropped. */
    private boolean mayNeedOne(Table table) {
        Evolution whole = evolutions.get(table);
        return whole != null
                && settings.tables().keepsChanges(table)
                && pastOf(whole).since() != null
                && (whole.loss() != null
                        || (table.kind() instanceof TableKind.History
                                && !table.shape().equals(pastOf(whole).shape())));
    }

    private boolean mayHaveOne(List<Table> mappings) {
        Set<TableName> names = mappings.stream().map(Table::name).collect(Collectors.toSet());
        List<Phase> asked = mappings.stream()
                .flatMap(table -> Stream.ofNullable(
                        evolutions.containsKey(table)
                                ? Renaming.asked(progress.requests(), evolutions.get(table))
                                : progress.requests().reloadOf(table.name())))
                .toList();
        return (settings.schemaChanges() == Settings.SchemaChanges.FOLLOW || !asked.isEmpty())
                && !asked.contains(Phase.SKIPPING)
                && survey.captureProblems().stream().noneMatch(problem -> names.contains(problem.table()))
                && names.stream()
                        .map(progress.tables()::get)
                        .noneMatch(state -> state != null && state.phase() == Phase.INDEXING);
    }

    /** A cascade names its columns by their places in the present tables. */
    private boolean keepsCascades(Table present, Table interim) {
        return interim.references().size() == present.references().size()
                && Stream.concat(survey.tables().stream(), evolutions.keySet().stream())
                        .flatMap(table -> table.base().references().stream())
                        .filter(reference -> reference.parent().equals(present.name()))
                        .allMatch(reference -> interim.name().equals(present.name())
                                && interim.placesAs(present, reference.parentColumns()));
    }

    private Past pastOf(Evolution evolution) {
        return requireNonNull(pasts.get(evolution.former()));
    }
}
