package millrace.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import millrace.api.data.Census;
import millrace.api.data.Position;
import millrace.api.data.Row;
import millrace.api.sync.SyncTables;
import millrace.api.target.CopyView;
import millrace.api.target.Destination;
import millrace.api.target.Examination;
import millrace.api.target.Inspection;
import millrace.api.target.Mapping;
import millrace.api.target.Neighbour;
import millrace.api.target.Ownership;
import millrace.api.target.Pace;
import millrace.api.target.Progress;
import millrace.api.target.Refusal;
import millrace.api.target.Requests;
import millrace.api.target.Successor;
import millrace.api.target.Target;
import millrace.api.target.Term;
import millrace.sql.history.PortableRows;
import millrace.sql.match.Copy;
import millrace.sql.match.HeldColumn;
import millrace.sql.match.HeldIndex;
import org.jspecify.annotations.Nullable;

/** A SQL database as a replication's target. */
public final class SqlTarget implements Target {
    private final Dialect dialect;
    private final String replication;
    private final Link link;
    private final ControlTables control;

    public SqlTarget(Dialect dialect, String replication) {
        this(dialect, replication, false);
    }

    SqlTarget(Dialect dialect, String replication, boolean holdsStages) {
        this.dialect = dialect;
        this.replication = replication;
        this.link = new Link(dialect);
        this.control = new ControlTables(link, replication, holdsStages);
    }

    @Override
    public String identity() {
        return link.transact("identify the database", () -> dialect.control().identity(link.connection));
    }

    @Override
    public boolean mayHideTables() {
        return dialect.mayHideTables();
    }

    @Override
    public Pace pace() {
        return control.sync.pace();
    }

    @Override
    public @Nullable Progress progress() {
        return link.transact("read the replication's state", () -> Optional.ofNullable(control.read(link.connection)))
                .orElse(null);
    }

    @Override
    public Inspection inspect(List<Mapping> mappings) {
        return link.transact("read the catalog", () -> dialect.tables().inspect(link.connection, mappings));
    }

    @Override
    public boolean holdsRows(Destination destination) {
        Copy copy = dialect.tables().find(destination.table());
        // A table that cannot be read has a problem of its own, which says so.
        return destination.exists()
                && copy != null
                && link.transact(
                        "read " + destination.name(), () -> dialect.tables().holdsRows(link.connection, copy));
    }

    @Override
    public List<Neighbour> neighbours() {
        return link.transact("read the other replications' state", () -> control.neighbours(link.connection, null));
    }

    @Override
    public Examination examine(Destination destination) {
        Copy copy = dialect.tables().find(destination.table());
        if (copy == null) {
            return new Examination(List.of(), List.of(), List.of());
        }
        return link.transact("examine " + destination.name(), () -> {
            List<String> writers = new ArrayList<>(dialect.tables().otherWriters(link.connection, copy));
            control.neighbours(link.connection, destination.name().dotted())
                    .forEach(other -> writers.add("the replication " + other.replication()));
            return new Examination(
                    copy.held().columns().stream().map(HeldColumn::name).toList(),
                    copy.held().indexes().stream()
                            .filter(HeldIndex::primary)
                            .flatMap(index -> index.columns().stream())
                            .toList(),
                    writers);
        });
    }

    @Override
    public Optional<Census> census(Destination destination) {
        Copy copy = dialect.tables().find(destination.table());
        return copy == null
                ? Optional.empty()
                : link.transact(
                        "count " + destination.name(), () -> dialect.tables().census(link.connection, copy));
    }

    @Override
    public void pause() {
        link.durably("pause the replication", () -> control.pause(link.connection));
    }

    @Override
    public void resume(Position catchUpUntil) {
        link.durably("resume the replication", () -> control.resume(link.connection, catchUpUntil));
    }

    @Override
    public @Nullable Ownership claim() {
        String doing = "set up Millrace's own tables";
        if (!link.transact(doing, () -> dialect.control().tryLock(link.connection, replication))) {
            return null;
        }
        Term epoch = link.transact(doing, () -> {
            dialect.control().intendToWrite(link.connection);
            // This also makes the former owner's last commits durable, so their position may be acknowledged.
            dialect.control().makeDurable(link.connection);
            return control.beginEpoch(link.connection);
        });
        link.run(doing, () -> dialect.control().awaitDurable(link.connection));
        return new SqlOwnership(link, control, epoch, false);
    }

    @Override
    public Ownership assist(Term term) {
        return new SqlOwnership(link, control, term, true);
    }

    @Override
    public void ask(Requests requests) {
        link.durably("store a request", () -> control.ask(link.connection, requests));
    }

    @Override
    public CopyView view() {
        return new SqlCopyView(new Link(dialect), control);
    }

    @Override
    public void newestTotals(Destination destination, Consumer<Row> rows) {
        Copy copy = dialect.tables().copy(destination.table());
        String time = copy.columns().get(copy.columns().size() - 1).name();
        link.transact(
                "read " + destination.name(),
                () -> PortableRows.read(
                        link.connection,
                        dialect,
                        copy,
                        time + " = (SELECT max(" + time + ") FROM " + copy.name() + ")",
                        rows));
    }

    @Override
    public List<Refusal> quarantined(int most) {
        return link.transact(
                "read the quarantine",
                () -> control.hasQuarantine(link.connection)
                        ? control.quarantine.oldest(link.connection, most)
                        : List.of());
    }

    @Override
    public long discardQuarantined() {
        return link.transact("empty the quarantine", () -> {
            dialect.control().intendToWrite(link.connection);
            dialect.control().makeDurable(link.connection);
            return control.discardQuarantined(link.connection);
        });
    }

    @Override
    public Successor successor() {
        return new SqlSuccessor(new Link(dialect), control);
    }

    @Override
    public SyncTables sync() {
        return control.sync;
    }

    @Override
    public void drop(Consumer<String> release) {
        Progress progress = progress();
        if (progress == null) {
            return;
        }
        link.durably("drop the replication", () -> control.retire(link.connection));
        release.accept(progress.id());
        link.durably("drop the replication", () -> control.delete(link.connection));
    }

    @Override
    public void close() {
        dialect.close();
    }
}
