package millrace.testkit.contract;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import millrace.api.connector.Address;
import millrace.api.connector.Connector;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Bookmark;
import millrace.api.data.Commit;
import millrace.api.data.Event;
import millrace.api.data.Operation;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.source.Definition;
import millrace.api.target.Applier;
import millrace.api.target.Counts;
import millrace.api.target.Destination;
import millrace.api.target.Inspection;
import millrace.api.target.Ledger;
import millrace.api.target.Loader;
import millrace.api.target.Mapping;
import millrace.api.target.Mark;
import millrace.api.target.Outcome;
import millrace.api.target.Ownership;
import millrace.api.target.Pause;
import millrace.api.target.Progress;
import millrace.api.target.RowFetcher;
import millrace.api.target.Step;
import millrace.api.target.Step.Action;
import millrace.api.target.TableProgress;
import millrace.api.target.TableProgress.Phase;
import millrace.api.target.Tally;
import millrace.api.target.Target;
import millrace.testkit.Eventually;
import millrace.testkit.TestDatabase;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The promises of {@link Target}, {@link Ownership}, {@link Loader} and {@link Applier}, with a real source's changes. */
@Timeout(120)
public abstract class TargetContract {
    private static final String ROWS = "SELECT id, note FROM items ORDER BY id";

    private final TestDatabase sourceDatabase;
    private final String address;
    private final Client sql;
    private final Connector connector;
    private final OpenLog open;
    private final Table items;
    private final List<Target> targets = new ArrayList<>();
    private final Target target;
    private final Ownership ownership;
    private Commit reached;

    /** Runs a script at the target, as {@link TestDatabase#sql} does. */
    @FunctionalInterface
    public interface Client {
        List<String> run(String script);
    }

    protected TargetContract(
            Connector sourceConnector, TestDatabase sourceDatabase, Connector connector, TestDatabase database) {
        this(sourceConnector, sourceDatabase, connector, database.address(), database::sql);
    }

    /** For an empty database of any engine. */
    protected TargetContract(
            Connector sourceConnector, TestDatabase sourceDatabase, Connector connector, String address, Client sql) {
        this.sourceDatabase = sourceDatabase;
        this.address = address;
        this.sql = sql;
        this.connector = connector;
        sourceDatabase.sql("CREATE TABLE items (id int PRIMARY KEY, note varchar(20))");
        open = new OpenLog(sourceConnector, sourceDatabase, sourceConnector.getClass() == connector.getClass());
        items = open.table("items");
        reached = new Commit(open.start, 0);
        target = connect("shop");
        ownership = requireNonNull(target.claim());
    }

    protected boolean readersWaitForWriters() {
        return false;
    }

    protected boolean hasSavepoints() {
        return true;
    }

    @BeforeEach
    void createTable() {
        Destination missing = destination();
        assertThat(missing.exists()).isFalse();
        ownership.save(open.bookmark);
        ownership.save(
                Map.of(items.name(), TableProgress.of(missing, Phase.FOLLOWING, true, open.bookmark.position())));
        try (Loader loader = ownership.loader()) {
            Definition definition =
                    requireNonNull(open.source.define(open.tables).get(items));
            assertThat(loader.create(missing, definition)).isEmpty();
            loader.commit();
            for (int attempt = 0; attempt < 2; attempt++) {
                assertThat(loader.index(destination(), definition)).isEmpty();
                loader.commit();
            }
        }
    }

    @AfterEach
    void close() {
        targets.forEach(Target::close);
        open.close();
        sourceDatabase.close();
    }

    @Test
    void admitsOneOwnerAtATime() {
        Target second = connect("shop");
        assertThat(second.claim()).isNull();
        assertThat(requireNonNull(second.progress()).running()).isTrue();
        String id = ownership.term().id();
        target.close();
        Eventually.holds(() -> assertThat(second.claim()).isNotNull());
        assertThat(requireNonNull(second.progress()).id()).isEqualTo(id);
    }

    @Test
    void keepsReplicationsApart() {
        Target other = connect("Shop");
        assertThat(other.progress()).isNull();
        Progress progress = requireNonNull(other.claim()).progress();
        assertThat(progress.id()).isNotEqualTo(ownership.progress().id()).matches("[a-z0-9_]+");
        assertThat(progress.tables()).isEmpty();
    }

    @Test
    void commitsRowsPositionAndCountsTogetherOrNotAtAll() {
        Applier applier = applier();
        applier.apply(steps(Action.INSERT, "INSERT INTO items VALUES (1, 'a')"));
        if (!readersWaitForWriters()) {
            assertThat(sql.run(ROWS)).isEmpty();
        }
        Counts counts = new Counts(new Tally(1, 2, 3), new Tally(4, 5, 6), new Tally(7, 8, 9));
        applier.commit(reached, new Ledger(Map.of(items, counts), Map.of(Outcome.REFUSED, "why"), Map.of()), true);
        String committed = reached.position().stored();
        applier.apply(steps(Action.INSERT, "INSERT INTO items VALUES (2, 'b')"));
        target.close();

        Progress progress = requireNonNull(connect("shop").progress());
        assertThat(sql.run(ROWS)).containsExactly("1|a");
        assertThat(progress.bookmark()).isEqualTo(new Bookmark(open.bookmark.origin(), committed));
        assertThat(progress.counts()).containsEntry(items.name(), counts);
        assertThat(progress.historyOf(items.name()).lastingSeen()).isNotNull();
        assertThat(progress.outcomes()).containsEntry(Outcome.REFUSED, new Outcome.Count(1, "why"));
    }

    @Test
    void letsAFormerOwnerCommitNothing() {
        Applier applier = applier();
        List<Step> steps = steps(Action.INSERT, "INSERT INTO items VALUES (1, 'a')");
        // With one writer, no other can come between the rows and their commit.
        applier.apply(hasSiblings() ? steps : List.of());
        List<String> released = new ArrayList<>();
        if (!hasSiblings()) {
            applier.rollBack();
        }
        connect("shop").drop(released::add);
        applier.apply(hasSiblings() ? List.of() : steps);
        assertThat(released).containsExactly(ownership.term().id());
        assertThatThrownBy(() -> applier.commit(reached, Ledger.EMPTY, true)).isInstanceOf(ReplicationException.class);
        applier.rollBack();
        assertThatThrownBy(() -> applier.commitShare(new Mark("end", Map.of()), Ledger.EMPTY))
                .isInstanceOf(ReplicationException.class);
        applier.rollBack();
        try (Loader loader = ownership.loader()) {
            assertThatThrownBy(loader::commit).isInstanceOf(ReplicationException.class);
        }
        assertThat(sql.run(ROWS)).isEmpty();
    }

    @Test
    void compensatesAndCountsEachDisagreement() {
        Applier applier = applier();
        sql.run("INSERT INTO items VALUES (1, 'stray')");
        assertThat(applier.apply(
                        steps(Action.INSERT, "INSERT INTO items VALUES (1, 'a'), (2, 'b'), (3, 'c'), (4, 'd')")))
                .containsExactly(Map.entry(items, Tally.of(Operation.INSERT, 1)));
        applier.commit(reached, Ledger.EMPTY, false);
        sql.run("DELETE FROM items WHERE id > 1");
        assertThat(applier.apply(steps(Action.UPDATE, "UPDATE items SET note = 'new' WHERE id <= 3")))
                .containsExactly(Map.entry(items, Tally.of(Operation.UPDATE, 2)));
        assertThat(applier.apply(steps(Action.DELETE, "DELETE FROM items WHERE id >= 3")))
                .containsExactly(Map.entry(items, Tally.of(Operation.DELETE, 1)));
        applier.commit(reached, Ledger.EMPTY, true);
        assertThat(sql.run(ROWS)).containsExactly("1|new", "2|new");
    }

    @Test
    void undoesOnlyTheRefusedStepsAndThenNamesTheRow() {
        assumeTrue(hasSavepoints(), "with no savepoints, a refusal in the middle of a transaction is final");
        sql.run(
                "DROP TABLE items; CREATE TABLE items (id int PRIMARY KEY, note varchar(20), CONSTRAINT polite CHECK (note <> 'rude'))");
        Applier applier = applier();
        applier.apply(steps(Action.INSERT, "INSERT INTO items VALUES (1, 'a')"));
        List<Step> refused = new ArrayList<>(steps(Action.INSERT, "INSERT INTO items VALUES (2, 'b')"));
        refused.addAll(steps(Action.INSERT, "INSERT INTO items VALUES (3, 'rude')"));
        assertThatThrownBy(() -> applier.apply(refused))
                .isInstanceOfSatisfying(
                        ReplicationException.class,
                        e -> assertThat(e.kind()).isEqualTo(ReplicationException.Kind.REJECTED));
        applier.commit(reached, Ledger.EMPTY, true);
        assertThat(sql.run(ROWS)).containsExactly("1|a");
        assertThatThrownBy(() -> applier.applyOrExplain(refused))
                .hasMessageFindingMatch("(?is)\\(id\\)=\\(3\\).*items.*polite");
    }

    @Test
    void keepsMarksUntilThePositionMoves() {
        Applier first = applier();
        Applier second = first.sibling();
        for (int number : List.of(0, 70)) {
            second.apply(steps(Action.INSERT, "INSERT INTO items VALUES (" + number + ", 'a')"));
            second.commitShare(new Mark("end", Map.of(items.name(), changes(number))), Ledger.EMPTY);
        }
        Progress marked = requireNonNull(connect("shop").progress());
        assertThat(marked.bookmark()).isEqualTo(open.bookmark);
        assertThat(marked.mark()).isEqualTo(new Mark("end", Map.of(items.name(), changes(0, 70))));
        assertThat(sql.run(ROWS)).hasSize(2);

        first.commit(reached, Ledger.EMPTY, false);
        assertThat(requireNonNull(connect("shop").progress()).mark()).isNull();
    }

    @Test
    void knowsWhenItHoldsUpASibling() {
        assumeTrue(hasSiblings());
        Applier first = applier();
        Applier second = first.sibling();
        List<Step> steps = steps(Action.INSERT, "INSERT INTO items VALUES (1, 'a')");
        first.apply(steps);
        assertThat(first.holdsUpSibling()).isFalse();

        CompletableFuture<?> waiting =
                CompletableFuture.supplyAsync(() -> second.apply(steps), work -> new Thread(work).start());
        Eventually.holds(() -> assertThat(first.holdsUpSibling()).isTrue());
        first.rollBack();
        assertThat(waiting.join()).isEqualTo(Map.of());
    }

    @Test
    void storesAPauseAndTheEndOfItsCatchUp() {
        Target user = connect("shop");
        assertThat(ownership.confirmPause()).isFalse();
        user.pause();
        assertThat(ownership.isPaused()).isTrue();
        assertThat(requireNonNull(user.progress()).pause()).isEqualTo(Pause.ASKED);
        assertThat(ownership.confirmPause()).isTrue();
        assertThat(requireNonNull(user.progress()).pause()).isEqualTo(Pause.HELD);

        user.resume(open.start);
        assertThat(ownership.isPaused()).isFalse();
        assertThat(requireNonNull(user.progress()).historyOf(items.name()).catchUpUntil())
                .isEqualTo(open.start.toString());
    }

    @Test
    void refusesAValueThatItsColumnWouldChange() {
        sql.run("DROP TABLE items; CREATE TABLE items (id int PRIMARY KEY, note int)");
        List<Step> steps = steps(Action.INSERT, "INSERT INTO items VALUES (1, '007')");
        assertThatThrownBy(() -> applier().apply(steps))
                .isInstanceOf(ReplicationException.class)
                .hasMessageFindingMatch("(?i)note");
    }

    @Test
    void loadsAndEmptiesATable() {
        sourceDatabase.sql("INSERT INTO items VALUES (1, 'a'), (2, NULL), (3, '')");
        List<Row> rows = OpenLog.changes(open.read(open.start, open.start)).stream()
                .map(RowChange::newRow)
                .toList();
        Destination destination = destination();
        try (Loader loader = ownership.loader()) {
            loader.insert(destination, rows);
            loader.commit();
            assertThat(sql.run(ROWS)).containsExactly("1|a", "2|NULL", "3|");
            assertThat(target.holdsRows(destination)).isTrue();
            loader.empty(List.of(destination));
            loader.commit();
        }
        assertThat(target.holdsRows(destination)).isFalse();
    }

    private boolean hasSiblings() {
        return target.pace().writers() > 1;
    }

    private Target connect(String replication) {
        Target connected = connector.target(Address.parse(address), replication);
        targets.add(connected);
        return connected;
    }

    private Destination destination() {
        Inspection inspection = target.inspect(List.of(new Mapping(items, List.of(), Set.of(Operation.values()))));
        assertThat(inspection.problems()).isEmpty();
        return inspection.destinations().get(0);
    }

    private Applier applier() {
        return ownership.applier(
                List.of(destination()),
                new RowFetcher() {
                    @Override
                    public @Nullable Row fetch(Table table, Row identity) {
                        return open.source.fetch(table, identity);
                    }

                    @Override
                    public boolean isAheadOfLog(Table table) {
                        return false;
                    }
                },
                2);
    }

    private static BitSet changes(int... numbers) {
        BitSet changes = new BitSet();
        IntStream.of(numbers).forEach(changes::set);
        return changes;
    }

    /** Runs a statement at the source, and gives its changes as one batch. */
    private List<Step> steps(Action action, String statement) {
        sourceDatabase.sql(statement);
        List<Event> events = open.read(reached.position(), open.start);
        reached = (Commit) events.get(events.size() - 1);
        return List.of(new Step.Batch(items, action, OpenLog.changes(events), false));
    }
}
