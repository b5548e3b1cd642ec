package millrace.engine.script;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import millrace.api.Refresh;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.target.Destination;
import millrace.api.target.Loader;

/** The events of one load, and the way in which its rows are written. Each script is told only if one of its tables is loaded. */
public final class Refreshing {
    private final Scripting scripting;
    private final Map<Script, List<Table>> tables = new LinkedHashMap<>();
    private final Map<Table, Execution> executions = new HashMap<>();

    private final Set<Table> kept = new HashSet<>();
    private final Set<Table> empty = new HashSet<>();

    public Refreshing(Scripting scripting, List<Destination> loaded) {
        this.scripting = scripting;
        scripting.all().all().forEach(script -> tables.put(script, new ArrayList<>()));
        for (Destination destination : loaded) {
            Scripts scripts = scripting.of(destination.table());
            scripts.all().forEach(script -> requireNonNull(tables.get(script)).add(destination.table()));
            if (scripts.executes()) {
                executions.put(destination.table(), new Execution(scripting, destination, row -> row, false));
            }
        }
        tables.values().removeIf(List::isEmpty);
    }

    /** Gives the events that come before any row is removed. Fails as {@link Cancelled} if there is to be no load. */
    public void begin() {
        if (!give(Hook.PREPARE_REFRESH, refresh -> script -> script.onPrepareRefresh(refresh))
                        .isEmpty()
                || !give(Hook.BEFORE_REFRESH, refresh -> script -> script.onBeforeRefresh(refresh))
                        .isEmpty()) {
            throw new Cancelled("refresh");
        }
        give(Hook.BEFORE_TRUNCATE, refresh -> script -> script.onBeforeTruncate(refresh))
                .forEach(script -> kept.addAll(requireNonNull(tables.get(script))));
    }

    /** Whether a script has cancelled the removal of its rows. */
    public boolean keeps(Destination destination) {
        return kept.contains(destination.table());
    }

    /** Says that the table has no row to overwrite, and perhaps no index yet to look for one by. */
    public void findsEmpty(Destination destination) {
        empty.add(destination.table());
    }

    /** Whether each of its rows gets the execute events. */
    public boolean executes(Destination destination) {
        return executions.containsKey(destination.table());
    }

    public void truncated() {
        tables.forEach((each, own) -> {
            if (!kept.containsAll(own)) {
                scripting.call(each, Hook.AFTER_TRUNCATE, script -> script.onAfterTruncate(occasionOf(own)));
            }
        });
    }

    public void end() {
        give(Hook.AFTER_REFRESH, refresh -> script -> script.onAfterRefresh(refresh));
    }

    /** Any thread may call this. */
    public void write(Loader loader, Destination destination, List<Row> rows) {
        if (keeps(destination) && !empty.contains(destination.table())) {
            loader.keepRows(destination);
        }
        Execution execution = executions.get(destination.table());
        if (execution == null) {
            loader.insert(destination, rows);
            return;
        }
        List<Execution.Pending> all = rows.stream()
                .map(row -> execution.of(RowChange.loaded(destination.table(), row)))
                .toList();
        scripting.asWriter(() -> all.forEach(Execution.Pending::before));
        List<Execution.Pending> wanted =
                all.stream().filter(row -> !row.isAborted()).toList();
        Map<Integer, ReplicationException> refused = loader.offer(
                destination, wanted.stream().map(row -> row.change().newRow()).toList());
        for (int place = 0; place < wanted.size(); place++) {
            Execution.Pending row = wanted.get(place);
            ReplicationException refusal = refused.get(place);
            if (refusal == null) {
                row.markWritten();
            } else if (!row.settle(
                    refusal,
                    again -> loader.offer(destination, List.of(again.newRow())).get(0))) {
                loader.insert(destination, List.of(row.change().newRow()));
            }
        }
        scripting.asWriter(() -> all.forEach(Execution.Pending::after));
    }

    /** Returns the scripts that cancelled. */
    private List<Script> give(Hook hook, Function<Refresh, Script.Call> event) {
        List<Script> cancelling = new ArrayList<>();
        tables.forEach((script, own) -> {
            Occasion refresh = occasionOf(own);
            scripting.call(script, hook, event.apply(refresh));
            if (refresh.isCancelled()) {
                cancelling.add(script);
            }
        });
        return cancelling;
    }

    private static Occasion occasionOf(List<Table> tables) {
        return new Occasion(tables.stream().map(Layout::nameOf).toList());
    }
}
