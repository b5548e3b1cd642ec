package millrace.api.target;

import java.time.Instant;
import java.util.Map;
import millrace.api.data.Bookmark;
import millrace.api.data.TableName;
import org.jspecify.annotations.Nullable;

/**
 * A replication's stored state.
 *
 * @param id names this replication at the source. Another replication of the same name gets another id.
 * @param bookmark null until the source keeps its log for it
 * @param mark what is applied beyond the bookmark, if a run ended between the commits of a parallel unit
 * @param running whether a process owns it now
 * @param dropping whether a {@link Target#drop} has begun
 * @param currentAsOf the time, by the source's clock, up to which its transactions are applied
 * @param error why the last run stopped, if it did not end cleanly
 * @param quarantined how many changes are set aside, for each table that has some
 * @param verified whether the copy was found equal in preparation for a cutover
 * @param globalScript where the one is that its rows have to pass through
 */
public record Progress(
        String id,
        @Nullable Bookmark bookmark,
        @Nullable Mark mark,
        boolean running,
        boolean dropping,
        Pause pause,
        @Nullable Instant currentAsOf,
        @Nullable String error,
        Map<TableName, TableProgress> tables,
        Map<TableName, Counts> counts,
        Map<TableName, History> histories,
        Map<Outcome, Outcome.Count> outcomes,
        Requests requests,
        Map<TableName, Long> quarantined,
        boolean verified,
        @Nullable String globalScript) {

    public Counts countsOf(TableName table) {
        return counts.getOrDefault(table, Counts.NONE);
    }

    public History historyOf(TableName table) {
        return histories.getOrDefault(table, History.NONE);
    }

    /** How many changes are set aside, in all tables. */
    public long quarantinedInAll() {
        return quarantined.values().stream().mapToLong(Long::longValue).sum();
    }

    /** Whether a load or its indexes are unfinished. */
    public boolean isLoading() {
        return tables.values().stream()
                .anyMatch(table ->
                        table.phase() == TableProgress.Phase.LOADING || table.phase() == TableProgress.Phase.INDEXING);
    }

    /** Whether a table is being loaded again or repaired, or someone has asked for that. */
    public boolean isReloading() {
        return !requests.isEmpty()
                || tables.values().stream().anyMatch(table -> table.phase().isReload());
    }

    /** As it would be with these requests too. */
    public Progress with(Requests others) {
        return new Progress(
                id,
                bookmark,
                mark,
                running,
                dropping,
                pause,
                currentAsOf,
                error,
                tables,
                counts,
                histories,
                outcomes,
                requests.and(others),
                quarantined,
                verified,
                globalScript);
    }
}
