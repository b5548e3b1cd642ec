package millrace.engine.sync;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Function;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Bookmark;
import millrace.api.data.Census;
import millrace.api.data.Commit;
import millrace.api.data.Event;
import millrace.api.data.Position;
import millrace.api.data.Reference;
import millrace.api.data.Row;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.source.ChangeStream;
import millrace.api.source.Definition;
import millrace.api.source.Interest;
import millrace.api.source.Log;
import millrace.api.source.Remainder;
import millrace.api.source.Snapshot;
import millrace.api.source.Source;
import millrace.api.source.Survey;
import millrace.api.source.TableFilter;
import millrace.api.sync.Peer;
import millrace.api.sync.SyncTables;
import org.jspecify.annotations.Nullable;

/** One side as a source. Its log has the marks beside the tables that are asked for, and its survey says what sync cannot take. */
public final class MarkedSource extends Source.Filter {
    private final Peer peer;

    /** The marks as each table's own survey found them, since one survey's cells all have one form. */
    private final Map<Table, Table> marksBeside = Collections.synchronizedMap(new WeakHashMap<>());

    private volatile @Nullable Table latestMarks;
    private Runnable moved = () -> {};

    public MarkedSource(Source source) {
        super(source);
        this.peer = (Peer) source;
    }

    Peer peer() {
        return peer;
    }

    /** Has this done before a position is stored that no commit of changes has reached. */
    void whenLogMoves(Runnable action) {
        moved = action;
    }

    @Override
    public Survey survey(TableFilter wanted, @Nullable String id) {
        Set<TableName> own = new HashSet<>();
        Survey survey = source.survey(
                new TableFilter() {
                    @Override
                    public boolean wants(TableName table, boolean inDefaultSchema) {
                        return wanted.wants(table, inDefaultSchema);
                    }

                    @Override
                    public boolean wantsOwn(TableName table) {
                        if (table.name().endsWith(SyncTables.MARKS)) {
                            own.add(table);
                        }
                        return own.contains(table);
                    }
                },
                id);
        List<Table> tables = new ArrayList<>();
        survey.tables().forEach(table -> {
            if (own.contains(table.name())) {
                latestMarks = table;
                survey.tables().stream()
                        .filter(other -> !other.equals(table))
                        .forEach(other -> marksBeside.put(other, table));
            } else {
                tables.add(table);
            }
        });
        List<Problem> problems = new ArrayList<>();
        survey.captureProblems()
                .forEach(problem -> problems.add(
                        own.contains(problem.table())
                                ? new Problem(null, problem.cause(), problem.remedy())
                                : problem));
        tables.forEach(table -> problems.addAll(obstacles(table)));
        return new Survey(survey.defaultSchema(), tables, problems, survey.loadProblems());
    }

    /** What keeps a table out of a two-way replication, whichever side has it. */
    private List<Problem> obstacles(Table table) {
        List<Problem> problems = new ArrayList<>();
        String orSkip = "; or leave the table out with `skip: true`";
        if (table.key().isEmpty()) {
            problems.add(new Problem(
                    table.name(),
                    "it has no key, so sync cannot tell which changes are to one row",
                    "ALTER TABLE " + table + " ADD PRIMARY KEY (the columns that tell its rows apart)" + orSkip));
        }
        if (table.key().stream().anyMatch(column -> table.columns().get(column).generated())) {
            problems.add(new Problem(
                    table.name(),
                    "its key has a generated column, so a new row would not have one key at both sides",
                    "give it a key of plain columns" + orSkip));
        }
        if (!table.fullBeforeImages()) {
            problems.add(source.lackOfBeforeImages(table, "sync"));
        }
        for (Reference reference : table.references()) {
            problems.add(new Problem(
                    table.name(),
                    "cascades from " + reference.parent() + " are not in the log, so sync cannot see their conflicts",
                    "make that foreign key ON DELETE RESTRICT ON UPDATE RESTRICT" + orSkip));
        }
        return problems;
    }

    /** The marks, in the form of these tables' cells. */
    Table marksFor(Collection<Table> tables) {
        return tables.stream()
                .map(marksBeside::get)
                .filter(Objects::nonNull)
                .findFirst()
                .or(() -> Optional.ofNullable(latestMarks))
                .orElseThrow(() -> ReplicationException.retry("Millrace's table of marks is gone"));
    }

    /** Its streams have no marks. */
    @Override
    public Log log(String id) {
        Log log = source.log(id);
        return new Log.Filter() {
            @Override
            public Log inner() {
                return log;
            }

            @Override
            public Bookmark open(List<Table> tables, @Nullable Bookmark resume) {
                List<Table> all = new ArrayList<>(tables);
                all.add(marksFor(tables));
                Bookmark opened = log.open(all, resume);
                if (resume == null || !resume.position().equals(opened.position())) {
                    moved.run();
                }
                return opened;
            }
        };
    }

    /** Fails if the log has another history up to a position. Some sources tell that only to a stream that starts there. */
    void confirmHistory(String id, Position position) {
        boolean endsThere = position.covers(peer.flushedEnd());
        try (MarkedStream stream = follow(id, id, position, Map.of())) {
            Event event;
            do {
                event = stream.next();
            } while (!endsThere && !(event instanceof Commit));
        }
    }

    /** A stream of whole rows, and of the marks. */
    MarkedStream follow(String logId, String syncId, Position from, Map<Table, Interest> tables) {
        return marked(syncId, from, tables, all -> source.log(logId).follow(from, all));
    }

    /** The same after a snapshot, beside any other stream. */
    MarkedStream branch(String logId, String syncId, Snapshot snapshot, Map<Table, Interest> tables) {
        return marked(
                syncId, snapshot.position(), tables, all -> source.log(logId).branch(snapshot, all));
    }

    private MarkedStream marked(
            String syncId,
            Position from,
            Map<Table, Interest> tables,
            Function<Map<Table, Interest>, ChangeStream> open) {
        Table marks = marksFor(tables.keySet());
        Map<Table, Interest> all = new HashMap<>();
        tables.forEach((table, interest) ->
                all.put(table, new Interest(interest.since(), interest.lineage(), true, false, interest.lossless())));
        all.put(marks, new Interest(from));
        return new MarkedStream(open.apply(all), marks, syncId);
    }

    @Override
    public boolean hasDrifted(Table table, String formerShape) {
        return source.hasDrifted(table, formerShape);
    }

    @Override
    public Problem lackOfBeforeImages(Table table, String need) {
        return source.lackOfBeforeImages(table, need);
    }

    @Override
    public Optional<Census> census(Table table, List<Integer> key) {
        return source.census(table, key);
    }

    @Override
    public Map<Table, Definition> define(List<Table> tables) {
        return source.define(tables);
    }

    @Override
    public Remainder remainder(List<Table> tables) {
        return source.remainder(tables);
    }

    @Override
    public List<String> writers(List<Table> tables) {
        return source.writers(tables);
    }

    @Override
    public Snapshot snapshot(List<Table> tables, int readers) {
        return source.snapshot(tables, readers);
    }

    @Override
    public @Nullable Row fetch(Table table, Row identity) {
        return source.fetch(table, identity);
    }
}
