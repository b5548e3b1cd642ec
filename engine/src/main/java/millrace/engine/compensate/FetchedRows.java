package millrace.engine.compensate;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Position;
import millrace.api.data.Row;
import millrace.api.data.Table;
import millrace.api.source.Log;
import millrace.api.source.Source;
import millrace.api.target.RowFetcher;
import org.jspecify.annotations.Nullable;

/** Fetches rows from the source, and knows for each table how far the log has to go to reach what was fetched. */
public final class FetchedRows implements RowFetcher {
    private final Source source;
    private final Log log;
    private final Map<Table, Position> until;
    private final Set<Table> sinceLastCommit = ConcurrentHashMap.newKeySet();

    private final Set<Table> doubted = ConcurrentHashMap.newKeySet();
    private BooleanSupplier catalogChanged = () -> false;
    private BiConsumer<Table, String> setAside = (table, cause) -> {};
    private volatile boolean catalogSeen;

    /** Goes on from what earlier runs have stored. */
    public FetchedRows(Source source, Log log, Map<Table, Position> until) {
        this.source = source;
        this.log = log;
        this.until = new ConcurrentHashMap<>(until);
    }

    @Override
    public @Nullable Row fetch(Table table, Row identity) {
        sinceLastCommit.add(table);
        return source.fetch(table, identity);
    }

    /** See {@link Source#canFetch}. */
    public boolean canFetch() {
        return source.canFetch();
    }

    @Override
    public boolean isAheadOfLog(Table table) {
        return until.containsKey(table) || sinceLastCommit.contains(table) || doubted.contains(table);
    }

    /** Has the source's catalog looked at before a commit's first change is set aside, and each such change reported. */
    public void guardQuarantine(BooleanSupplier changed, BiConsumer<Table, String> report) {
        catalogChanged = changed;
        setAside = report;
    }

    @Override
    public void beforeSettingAside(Table table, String cause) {
        if (!catalogSeen && catalogChanged.getAsBoolean()) {
            throw ReplicationException.changed(table.name());
        }
        catalogSeen = true;
        doubt(table);
        setAside.accept(table, cause);
    }

    /**
     * Lets no unsent value of this table follow its row to a new key. That is for one whose row may lack a change that was set aside,
     * which a retry looks for under the former key, or may have been fetched on entering a filter, which is not noted here.
     */
    void doubt(Table table) {
        if (source.canFetch()) {
            doubted.add(table);
        }
    }

    /** Returns what a commit at this position has to store. Nothing is being fetched meanwhile. */
    public Map<Table, Position> beforeCommit(Position reached) {
        catalogSeen = false;
        until.values().removeIf(reached::covers);
        if (sinceLastCommit.isEmpty()) {
            return Map.of();
        }
        Position end = log.end();
        Map<Table, Position> moved = new HashMap<>();
        sinceLastCommit.forEach(table -> moved.put(table, end));
        sinceLastCommit.clear();
        until.putAll(moved);
        return moved;
    }
}
