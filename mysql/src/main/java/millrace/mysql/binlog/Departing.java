package millrace.mysql.binlog;

import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Consumer;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Cascade;
import millrace.api.data.CascadeGraph;
import millrace.api.data.Event;
import millrace.api.data.TableName;
import millrace.mysql.statement.Effect;
import org.jspecify.annotations.Nullable;

/** Takes the tables that the source no longer has through their last statements, for as long as their stored shapes hold. */
final class Departing {
    private final CascadeGraph cascades;

    /** Children whose foreign keys have changed. Most are dropped before a cascade comes, as a migration has it. */
    private final Set<TableName> unlinked = new LinkedHashSet<>();

    /** A target would go on cascading into its copy, so the stream ends before the next row. */
    private @Nullable TableName droppedChild;

    Departing(TableMaps tables) {
        cascades =
                new CascadeGraph(tables.all().stream().map(each -> each.table).toList());
    }

    void pass(Followed table, Effect effect, BinlogPosition end) {
        TableName name = table.table.name();
        if (effect.alters() && !table.lineage.accountsFor(end)) {
            throw ReplicationException.stale(
                    name, "it was altered first, and any later rows are in columns that are not known");
        }
        if (table.hasKeyRestoredBy(effect) && !table.lossless) {
            throw ReplicationException.stale(
                    name, "its key was made unique again, and rows may have shared one before");
        }
        noteLinks(table, effect);
        if (effect.alters() && !table.table.references().isEmpty()) {
            droppedChild = name;
        }
    }

    void noteLinks(Followed table, Effect effect) {
        if (effect.alters()) {
            unlinked.remove(table.table.name());
        } else if (table.mayBeUnlinkedBy(effect)) {
            unlinked.add(table.table.name());
        }
    }

    boolean hasUnlinked() {
        return !unlinked.isEmpty();
    }

    void beforeRows() {
        if (droppedChild != null) {
            throw ReplicationException.changed(droppedChild);
        }
    }

    /** Fails at a cascade that may no longer reach a child. */
    Consumer<Event> guard(Consumer<Event> events) {
        return unlinked.isEmpty()
                ? events
                : event -> {
                    if (event instanceof Cascade cascade) {
                        confirmLinked(cascade.reference().child());
                        cascades.descendants(cascade.reference().child()).forEach(this::confirmLinked);
                    }
                    events.accept(event);
                };
    }

    private void confirmLinked(TableName child) {
        if (unlinked.contains(child)) {
            throw ReplicationException.stale(
                    child, "it was altered first, and its foreign keys from then on are not known");
        }
    }
}
