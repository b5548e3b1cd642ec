package millrace.sql;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import millrace.api.data.Table;
import millrace.api.target.Destination;
import millrace.api.target.Inspection;
import millrace.api.target.Ownership;
import millrace.api.target.Progress;
import millrace.api.target.Target;
import org.jspecify.annotations.Nullable;

/** A SQL database as a replication's target. */
public final class SqlTarget implements Target {
    private final Dialect dialect;
    private final String replication;
    private final Link link;
    private final ControlTables control;

    public SqlTarget(Dialect dialect, String replication) {
        this.dialect = dialect;
        this.replication = replication;
        this.link = new Link(dialect);
        this.control = new ControlTables(dialect.control(), replication);
    }

    @Override
    public String identity() {
        return link.transact("identify the database", () -> dialect.control().identity(link.connection));
    }

    @Override
    public @Nullable Progress progress() {
        return link.transact("read the replication's state", () -> Optional.ofNullable(control.read(link.connection)))
                .orElse(null);
    }

    @Override
    public Inspection inspect(List<Table> tables) {
        return link.transact("read the catalog", () -> dialect.tables().inspect(link.connection, tables));
    }

    @Override
    public boolean holdsRows(Destination destination) {
        return link.transact(
                "read " + destination.name(), () -> dialect.tables().holdsRows(link.connection, destination));
    }

    @Override
    public @Nullable Ownership claim() {
        String doing = "set up Millrace's own tables";
        if (!link.transact(doing, () -> dialect.control().tryLock(link.connection, replication))) {
            return null;
        }
        ControlTables.Epoch epoch = link.transact(doing, () -> {
            // This also makes the former owner's last commits durable, so their position may be acknowledged.
            dialect.control().makeDurable(link.connection);
            return control.beginEpoch(link.connection);
        });
        return new SqlOwnership(link, control, epoch, requireNonNull(progress()));
    }

    @Override
    public void drop(Consumer<String> release) {
        Progress progress = progress();
        if (progress == null) {
            return;
        }
        durably(() -> control.retire(link.connection));
        release.accept(progress.id());
        durably(() -> control.delete(link.connection));
    }

    private void durably(Link.Action action) {
        link.run("drop the replication", () -> {
            action.run();
            dialect.control().makeDurable(link.connection);
            link.connection.commit();
        });
    }

    @Override
    public void close() {
        dialect.close();
    }
}
