package millrace.engine.compensate;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import millrace.api.data.Lens;
import millrace.api.data.Position;
import millrace.api.data.Table;
import millrace.api.source.Log;
import millrace.api.source.Source;
import millrace.api.target.History;
import millrace.api.target.Progress;
import org.jspecify.annotations.Nullable;

/** All that a Writer needs to account for compensation. */
public record Compensation(CatchUp catchUp, FetchedRows fetched, CompensationReport report) {
    /** Goes on from the stored state of these tables. */
    public static Compensation resume(
            List<Table> tables,
            Predicate<Table> loadsNothing,
            Progress progress,
            Source source,
            Position start,
            CompensationReport report) {
        Log log = source.log(progress.id());
        Map<Table, Position> catchUpUntil = new HashMap<>();
        Map<Table, Position> fetchedUntil = new HashMap<>();
        for (Table table : tables) {
            History history = progress.historyOf(table.name());
            ahead(history.catchUpUntil(), log, start).ifPresent(end -> catchUpUntil.put(table, end));
            ahead(history.fetchedUntil(), log, start).ifPresent(end -> fetchedUntil.put(table, end));
            // Rows from an outside load are ahead of the log, just as fetched ones are.
            if (catchUpUntil.containsKey(table)
                    && (loadsNothing.test(table) || history.origin() == History.Origin.NOT_LOADED)) {
                fetchedUntil.merge(table, catchUpUntil.get(table), (one, other) -> one.covers(other) ? one : other);
            }
        }
        FetchedRows fetched = new FetchedRows(source, log, fetchedUntil);
        tables.stream()
                .filter(table -> progress.quarantined().containsKey(table.name()) || isFilteredCopy(table))
                .forEach(fetched::doubt);
        return new Compensation(new CatchUp(catchUpUntil), fetched, report);
    }

    private static boolean isFilteredCopy(Table table) {
        Lens lens = table.base().lens();
        return table.kind().isCopy() && lens != null && lens.filters();
    }

    private static Optional<Position> ahead(@Nullable String stored, Log log, Position start) {
        return Optional.ofNullable(stored).map(log::position).filter(position -> !start.covers(position));
    }
}
