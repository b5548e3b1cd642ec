package millrace.app.show;

import static java.util.Objects.requireNonNullElse;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;
import millrace.api.connector.ReplicationException;
import millrace.api.data.TableName;
import millrace.api.target.Counts;
import millrace.api.target.Progress;
import millrace.api.target.Tally;
import millrace.engine.Status;
import millrace.engine.connect.KeptEnds;
import millrace.engine.report.Words;
import millrace.engine.sync.WayBack;
import org.jspecify.annotations.Nullable;

/**
 * What a two-way replication adds to a status.
 *
 * @param back that of the direction from the target to the source
 * @param conflicts null if the source could not be asked
 */
public record SyncStatus(Status back, @Nullable Map<TableName, Long> conflicts) {
    public static SyncStatus of(WayBack way) {
        try (KeptEnds ends = new KeptEnds(way.endpoints())) {
            return of(way, ends);
        }
    }

    /** The ends are those of the way back, whose target is the hub. */
    public static SyncStatus of(WayBack way, KeptEnds ends) {
        Status back = Status.of(ends);
        try {
            return new SyncStatus(back, ends.target().sync().countConflicts(way.id()));
        } catch (ReplicationException e) {
            return new SyncStatus(back, null);
        }
    }

    public String text() {

        Tally changes = changes();
        StringJoiner text = new StringJoiner("\n");
        text.add("From the target to the source");
        text.add(StatusText.placeInLog(back));
        text.add("Changes   " + Words.count(changes.inserts(), "insert") + ", "
                + Words.count(changes.updates(), "update") + ", " + Words.count(changes.deletes(), "delete"));
        Long all = allConflicts();
        text.add("Conflicts " + (all == null ? "unknown" : Spelling.number(all)));
        if (conflicts != null) {
            conflicts.forEach((table, count) -> text.add(table + ": " + Words.count(count, "conflict")));
        }
        return text.toString();
    }

    public void addTo(Map<String, @Nullable Object> status) {
        status.put("conflicts", allConflicts());
        Map<String, Long> byTable = new LinkedHashMap<>();
        requireNonNullElse(conflicts, Map.<TableName, Long>of())
                .forEach((table, count) -> byTable.put(table.toString(), count));
        status.put("conflicts_by_table", byTable);

        Map<String, @Nullable Object> object = StatusJson.placeInLog(back);
        object.putAll(StatusJson.operations(changes()));
        status.put("way_back", object);
    }

    private @Nullable Long allConflicts() {
        return conflicts == null
                ? null
                : conflicts.values().stream().mapToLong(Long::longValue).sum();
    }

    private Tally changes() {
        Progress progress = back.progress();
        return progress == null
                ? Tally.NONE
                : progress.counts().values().stream().map(Counts::changes).reduce(Tally.NONE, Tally::plus);
    }
}
