package millrace.mysql.binlog;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import millrace.api.connector.ReplicationException;
import millrace.api.data.CascadeGraph;
import millrace.api.data.Reference;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.source.Interest;
import millrace.mysql.statement.Effect;
import org.jspecify.annotations.Nullable;

/** A table whose changes are wanted. */
final class Followed {
    final Table table;
    final BinlogPosition since;
    final Lineage lineage;
    final boolean lossless;

    /** See {@link Interest#summed()}. */
    final Set<String> summed;

    final List<Interest.Key> keys;

    /** The followed tables whose foreign keys act on changes to this one. */
    final List<Child> children = new ArrayList<>();

    /** Whether more of an old row is needed than its key. */
    boolean needsOldRows;

    /** Whether a cascade from one of its rows can come back to it, and so to that very row. */
    boolean inCircle;

    /** Of the tables that its cascades can reach, the one with the oldest snapshot. */
    private @Nullable Followed oldestDescendant;

    record Child(Reference reference, Followed table) {}

    private Followed(Table table, Interest interest) {
        this.table = table;
        this.since = (BinlogPosition) interest.since();
        this.lineage = Lineage.parse(interest.lineage());
        this.lossless = interest.lossless();
        this.summed = interest.summed();
        this.keys = interest.keys();
        this.needsOldRows = interest.wholeOldRows();
    }

    static List<Followed> all(Map<Table, Interest> tables) {
        Map<TableName, Followed> all = new TreeMap<>();
        tables.forEach((table, interest) -> all.put(table.name(), new Followed(table, interest)));
        for (Followed child : all.values()) {
            for (Reference reference : child.table.references()) {
                Followed parent = all.get(reference.parent());
                if (parent == null) {
                    throw child.lineage.departed()
                            ? ReplicationException.stale(
                                    child.table.name(), "its parent " + reference.parent() + " cannot be followed")
                            : ReplicationException.stop(Orphans.withoutParent(child.table.name(), reference.parent()));
                }
                parent.children.add(new Child(reference, child));
                parent.needsOldRows |= !parent.table.key().containsAll(reference.parentColumns());
            }
        }
        CascadeGraph cascades = new CascadeGraph(tables.keySet());
        all.values().stream().filter(table -> !table.children.isEmpty()).forEach(parent -> {
            Set<TableName> descendants = cascades.descendants(parent.table.name());
            parent.inCircle = descendants.contains(parent.table.name());
            parent.oldestDescendant = descendants.stream()
                    .map(name -> requireNonNull(all.get(name)))
                    .reduce((older, next) -> next.holds(older.since) ? older : next)
                    .orElseThrow();
        });
        return List.copyOf(all.values());
    }

    /** Itself, or else a table that its cascades reach, whose snapshot lacks the transaction that ends here. */
    @Nullable
    Followed waitingFor(BinlogPosition end) {
        if (!holds(end)) {
            return this;
        }
        return oldestDescendant == null || oldestDescendant.holds(end) ? null : oldestDescendant;
    }

    boolean mayBeChangedBy(Effect effect) {
        return effect.alters() || hasKeyRestoredBy(effect) || mayBeUnlinkedBy(effect);
    }

    /** Whether cascades may no longer reach it. */
    boolean mayBeUnlinkedBy(Effect effect) {
        return effect.indexing().foreign() && !table.references().isEmpty();
    }

    /** The catalog does not show that a key was gone for a while. */
    boolean hasKeyRestoredBy(Effect effect) {
        return effect.indexing().makesUnique(table.namesOf(table.key()));
    }

    /** Whether its snapshot already holds the transaction that ends here. */
    boolean holds(BinlogPosition end) {
        return since.covers(end);
    }
}
