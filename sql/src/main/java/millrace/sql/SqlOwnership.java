package millrace.sql;

import java.sql.Connection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import millrace.api.data.Bookmark;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.target.Alterer;
import millrace.api.target.Applier;
import millrace.api.target.Destination;
import millrace.api.target.History;
import millrace.api.target.Loader;
import millrace.api.target.Ownership;
import millrace.api.target.Pause;
import millrace.api.target.Progress;
import millrace.api.target.RefusedRows;
import millrace.api.target.RowFetcher;
import millrace.api.target.TableProgress;
import millrace.api.target.Term;
import org.jspecify.annotations.Nullable;

/** The owner's writes. They share the connection that holds the lock, so they end when the lock does. */
final class SqlOwnership implements Ownership {
    private final Link link;
    private final ControlTables control;
    private final Term epoch;
    private final boolean assists;

    /** One that {@code assists} has no lock, and never moves the position. */
    SqlOwnership(Link link, ControlTables control, Term epoch, boolean assists) {
        this.link = link;
        this.control = control;
        this.epoch = epoch;
        this.assists = assists;
    }

    @Override
    public Term term() {
        return epoch;
    }

    @Override
    public Progress progress() {
        return link.transact("read the replication's state", () -> Optional.ofNullable(control.read(link.connection)))
                .filter(progress -> progress.id().equals(epoch.id()))
                .orElseThrow(ControlTables::fenced);
    }

    @Override
    public boolean isAsked() {
        return link.transact("look for requests", () -> control.isAsked(link.connection));
    }

    @Override
    public void takeUp(Set<TableName> tables) {
        if (!tables.isEmpty()) {
            store(() -> {
                for (TableName table : tables) {
                    control.tables.ask(link.connection, table, null);
                }
            });
        }
    }

    @Override
    public void startOver() {
        store(() -> control.startOver(link.connection));
    }

    @Override
    public List<RefusedRows> refused(Destination destination, String afterId, int most) {
        return link.transact(
                "read the quarantine", () -> control.quarantine.rows(link.connection, destination, afterId, most));
    }

    @Override
    public void release(TableName table, List<String> ids) {
        store(() -> control.quarantine.discard(link.connection, table, ids));
    }

    @Override
    public Alterer alterer() {
        return new SqlAlterer(new Link(link.dialect), control, epoch);
    }

    @Override
    public void save(Bookmark bookmark) {
        store(() -> control.saveBookmark(link.connection, epoch, bookmark));
    }

    @Override
    public void save(Map<TableName, TableProgress> tables, Map<TableName, History.Start> starts) {
        if (!tables.isEmpty() || !starts.isEmpty()) {
            store(() -> {
                if (control.holdsStages && !starts.isEmpty()) {
                    control.registrar(link).markLeft();
                }
                for (Map.Entry<TableName, TableProgress> table : tables.entrySet()) {
                    control.tables.save(link.connection, table.getKey(), table.getValue());
                }
                control.tables.start(link.connection, starts);
                if (starts.values().stream().anyMatch(start -> start.origin() != History.Origin.LOADED)) {
                    control.recordVerified(link.connection, false);
                }
            });
        }
    }

    @Override
    public void saveGlobalScript(@Nullable String location) {
        store(() -> control.saveGlobalScript(link.connection, location));
    }

    @Override
    public void forget(Set<TableName> tables) {
        if (!tables.isEmpty()) {
            store(() -> {
                for (TableName table : tables) {
                    control.tables.forget(link.connection, table);
                }
            });
        }
    }

    @Override
    public void lapse(Set<TableName> tables) {
        if (control.holdsStages && !tables.isEmpty()) {
            Set<String> copies = progress().tables().entrySet().stream()
                    .filter(table ->
                            tables.contains(table.getKey()) && table.getValue().phase() != TableProgress.Phase.DROPPED)
                    .map(table -> table.getValue().copy())
                    .collect(Collectors.toSet());
            store(() -> control.registrar(link).lapse(copies));
        }
    }

    @Override
    public boolean isPaused() {
        return readPause() != Pause.NONE;
    }

    @Override
    public boolean isPausedOrAsked() {
        return link.transact("look for a pause", () -> control.isPausedOrAsked(link.connection));
    }

    @Override
    public boolean confirmPause() {
        Pause pause = readPause();
        if (pause == Pause.ASKED) {
            store(() -> control.movePause(link.connection, Pause.ASKED, Pause.HELD));
        }
        return pause != Pause.NONE;
    }

    private Pause readPause() {
        return link.transact("look for a pause", () -> control.readPause(link.connection));
    }

    @Override
    public void recordError(String message) {
        // The owner's own connection may be in the middle of a transaction that must not be committed.
        if (link.dialect.pace().writers() == 1) {
            OpenConnections.rollBackAndClose(link.connection);
        }
        Link separate = new Link(link.dialect);
        separate.run("store the error", () -> {
            try (Connection connection = separate.connection) {
                control.saveError(connection, epoch, message);
                connection.commit();
            }
        });
    }

    @Override
    public Loader loader() {
        return new SqlLoader(new Link(link.dialect), control, epoch);
    }

    @Override
    public Applier applier(List<Destination> destinations, RowFetcher source, int imageBuilders) {
        Progress progress = progress();
        Map<Table, String> feeds = new HashMap<>();
        if (!assists && destinations.stream().anyMatch(destination -> control.lists(destination.table()))) {
            store(() -> feeds.putAll(control.registrar(link).publish(destinations, progress)));
        }
        Bookmark bookmark = progress.bookmark();
        return new SqlApplier(
                link,
                control,
                epoch,
                new Siblings(destinations, source, imageBuilders, assists, !assists && progress.mark() != null, feeds),
                !assists && bookmark != null && link.dialect.control().isRestoredInPlace()
                        ? bookmark.position()
                        : null);
    }

    private void store(Sql.Action action) {
        control.store(link, epoch, "store the replication's state", action);
    }
}
