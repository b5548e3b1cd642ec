package millrace.kafka.target;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Bookmark;
import millrace.api.data.Commit;
import millrace.api.data.Micros;
import millrace.api.data.TableName;
import millrace.api.target.Counts;
import millrace.api.target.History;
import millrace.api.target.Progress;
import millrace.api.target.TableProgress;
import millrace.api.target.TableProgress.Phase;
import millrace.api.target.Tally;
import millrace.api.target.Term;
import millrace.kafka.outlet.Outlet;
import org.jspecify.annotations.Nullable;

/**
 * A replication's committed state, in format 1. A commit writes only the entries that it changes: {@code replication}, {@code position},
 * and for each table {@code table}, {@code counts}, {@code defaults} and {@code dropped-columns}.
 */
final class State {
    private static final String FORMAT = "1";
    private static final String REPLICATION = "replication";
    private static final String POSITION = "position";
    private static final String STAMP = "ts_ns";
    private static final String SCRIPT = "global-script";
    private static final String DROPPED = "dropped";
    private static final String TABLE = "table";
    private static final String COUNTS = "counts";
    private static final String DEFAULTS = "defaults";
    private static final String DROPPED_COLUMNS = "dropped-columns";
    private static final List<String> OF_A_TABLE = List.of(TABLE, COUNTS, DEFAULTS, DROPPED_COLUMNS);

    private final Map<String, String> entries;

    State(Map<String, String> stored) {
        entries = new HashMap<>(stored);
        String format = Entries.members(stored.get(REPLICATION)).getOrDefault("format", FORMAT);
        if (!format.equals(FORMAT)) {
            throw ReplicationException.stop(new Problem(
                    null,
                    "the replication's state in Kafka has format " + format + ", and this Millrace knows format "
                            + FORMAT,
                    "use the newer Millrace that wrote it"));
        }
        if (stored.containsKey(STAMP) && !stored.containsKey(REPLICATION)) {
            throw ReplicationException.stop(Outlet.lostState(
                    "the replication's topic, whose name starts with __millrace, has only a part of its state"));
        }
    }

    /** Null if it has never been claimed. */
    @Nullable
    Term term() {
        Map<String, String> own = Entries.members(entries.get(REPLICATION));
        return own.isEmpty() ? null : new Term(text(own, "id"), number(own, "epoch"));
    }

    void confirmNotDropped() {
        if (entries.containsKey(DROPPED)) {
            throw ReplicationException.stop(new Problem(
                    null,
                    "the replication is being dropped",
                    "let `millrace drop` finish, or run it again if it failed"));
        }
    }

    long lastStamp() {
        return Long.parseLong(entries.getOrDefault(STAMP, "0"));
    }

    boolean has(TableName table) {
        return entries.containsKey(Entries.key(TABLE, table));
    }

    /** Those of its tables. */
    Set<String> topics() {
        return tables().values().stream()
                .filter(TableProgress::hasCopy)
                .map(TableProgress::copy)
                .collect(Collectors.toSet());
    }

    /** Those of these that none of its tables has. */
    Set<String> newAmong(Stream<String> topics) {
        Set<String> own = topics();
        return topics.filter(topic -> !own.contains(topic)).collect(Collectors.toSet());
    }

    Map<String, String> defaults(TableName table) {
        return Entries.members(entries.get(Entries.key(DEFAULTS, table)));
    }

    /** Those whose values consumers may still hold. */
    Set<String> droppedColumns(TableName table) {
        return Entries.members(entries.get(Entries.key(DROPPED_COLUMNS, table))).keySet();
    }

    private Map<TableName, TableProgress> tables() {
        return Entries.ofKind(TABLE, entries, entry -> {
            Map<String, String> table = Entries.members(entry);
            return new TableProgress(
                    Phase.valueOf(text(table, "phase")),
                    Boolean.parseBoolean(table.get("created")),
                    text(table, "shape"),
                    text(table, "lineage"),
                    text(table, "topic"),
                    text(table, "topic-id"),
                    table.get("since"),
                    table.get("renames"));
        });
    }

    Progress progress(String id, Wishes wishes, boolean running) {
        Map<String, String> position = Entries.members(entries.get(POSITION));
        Map<TableName, TableProgress> tables = tables();
        Map<TableName, Counts> counts = new HashMap<>();
        Map<TableName, History> histories = new HashMap<>();
        Entries.ofKind(COUNTS, entries, Entries::members).forEach((table, stored) -> {
            counts.put(table, new Counts(tally(stored), Tally.NONE, Tally.NONE));
            histories.put(
                    table, new History(History.Origin.UNKNOWN, null, null, null, null, null, number(stored, "unfit")));
        });
        return new Progress(
                id,
                position.isEmpty() ? null : new Bookmark(text(position, "origin"), text(position, "position")),
                null,
                running,
                false,
                wishes.pause(),
                position.isEmpty() ? null : Micros.toInstant(number(position, "micros")),
                wishes.error(),
                tables,
                counts,
                histories,
                Map.of(),
                wishes.requests(this::has),
                Map.of(),
                false,
                entries.get(SCRIPT));
    }

    /** Commits the open transaction with some changes, which this shows only once they are made. */
    void commit(Outlet.Sender sender, Consumer<Changes> edit) {
        Changes changes = new Changes();
        edit.accept(changes);
        changes.made.entrySet().removeIf(change -> Objects.equals(change.getValue(), entries.get(change.getKey())));
        sender.commit(changes.made);
        Outlet.apply(changes.made, entries);
    }

    private static Tally tally(Map<String, String> counts) {
        return new Tally(number(counts, "inserts"), number(counts, "updates"), number(counts, "deletes"));
    }

    private static String text(Map<String, String> members, String name) {
        return members.getOrDefault(name, "");
    }

    private static long number(Map<String, String> members, String name) {
        return Long.parseLong(members.getOrDefault(name, "0"));
    }

    /** What one commit does to the state. */
    final class Changes {
        private final Map<String, @Nullable String> made = new LinkedHashMap<>();

        void begin(Term term) {
            made.put(REPLICATION, Entries.object("format", FORMAT, "id", term.id(), "epoch", term.epoch()));
        }

        void stamp(long last) {
            made.put(STAMP, String.valueOf(last));
        }

        /** The first one is the present, and lag counts from it until a commit of the source says better. */
        void bookmark(Bookmark bookmark) {
            Map<String, String> former = Entries.members(now(POSITION));
            position(bookmark, former.isEmpty() ? System.currentTimeMillis() * 1_000 : number(former, "micros"));
        }

        void reach(Commit commit) {
            position(
                    new Bookmark(
                            text(Entries.members(now(POSITION)), "origin"),
                            commit.position().stored()),
                    commit.epochMicros());
        }

        void globalScript(@Nullable String location) {
            made.put(SCRIPT, location);
        }

        void table(TableName table, TableProgress state) {
            made.put(
                    Entries.key(TABLE, table),
                    Entries.object(
                            "phase",
                            state.phase().name(),
                            "created",
                            state.created(),
                            "shape",
                            state.shape(),
                            "lineage",
                            state.lineage(),
                            "topic",
                            state.copy(),
                            "topic-id",
                            state.incarnation(),
                            "since",
                            state.since(),
                            "renames",
                            state.renames()));
        }

        void count(TableName table, Tally changes, long unfitValues) {
            String key = Entries.key(COUNTS, table);
            Map<String, String> former = Entries.members(now(key));
            Tally sum = tally(former).plus(changes);
            made.put(
                    key,
                    Entries.object(
                            "inserts", sum.inserts(),
                            "updates", sum.updates(),
                            "deletes", sum.deletes(),
                            "unfit", number(former, "unfit") + unfitValues));
        }

        void defaults(TableName table, Map<String, String> byColumn) {
            made.put(Entries.key(DEFAULTS, table), byColumn.isEmpty() ? null : Entries.print(byColumn));
        }

        void droppedColumns(TableName table, Set<String> columns) {
            Map<String, String> members = new TreeMap<>();
            columns.forEach(column -> members.put(column, ""));
            made.put(Entries.key(DROPPED_COLUMNS, table), columns.isEmpty() ? null : Entries.print(members));
        }

        void rename(TableName former, TableName table) {
            for (String kind : OF_A_TABLE) {
                String value = now(Entries.key(kind, former));
                made.put(Entries.key(kind, former), null);
                made.put(Entries.key(kind, table), value);
            }
        }

        void forget(TableName table) {
            OF_A_TABLE.forEach(kind -> made.put(Entries.key(kind, table), null));
        }

        void startOver() {
            made.put(POSITION, null);
            tables().forEach((table, state) -> {
                if (state.phase() == Phase.INDEXING
                        || state.phase() == Phase.FOLLOWING
                        || state.phase().isReload()) {
                    table(table, state.withoutSnapshot().in(Phase.RELOADING));
                }
            });
        }

        void retire() {
            made.put(DROPPED, "");
        }

        void clear() {
            entries.keySet().forEach(key -> made.put(key, null));
        }

        private void position(Bookmark bookmark, long micros) {
            made.put(
                    POSITION,
                    Entries.object("origin", bookmark.origin(), "position", bookmark.position(), "micros", micros));
        }

        private @Nullable String now(String key) {
            return made.containsKey(key) ? made.get(key) : entries.get(key);
        }
    }
}
