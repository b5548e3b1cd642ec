package millrace.mysql.binlog;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Event;
import millrace.api.data.Operation;
import millrace.api.data.Reference;
import millrace.api.data.Table;
import millrace.api.data.Truncation;
import millrace.api.source.Interest;
import millrace.mysql.statement.Effect;
import millrace.mysql.values.CodePage;
import org.jspecify.annotations.Nullable;

/** Turns the events of a committed transaction into changes to the followed tables, or into the reason to stop. */
final class Replay {
    private final TableMaps tables;
    private final RowsDecoder rows;
    private final IntFunction<CodePage> collations;
    private final Departing departing;
    private @Nullable Table kept;

    /** {@code collations} gives the character set of a collation, by its number. */
    Replay(TableMaps tables, Unlogged unlogged, IntFunction<CodePage> collations) {
        this.tables = tables;
        this.departing = new Departing(tables);
        this.rows = new RowsDecoder(unlogged);
        this.collations = collations;
    }

    /** Leaves out the rows of all other tables, or with null of none. */
    void keepOnly(@Nullable Table table) {
        kept = table;
    }

    void take(byte[] event, Groups.Group group, Consumer<Event> events) {
        int type = Events.type(event);
        if (type == Events.TABLE_MAP) {
            tables.describe(event);
            failIfOwed(tables.heirOf(event), group);
        } else if (Events.operation(type) != null || type == Events.PARTIAL_UPDATE) {
            rows(event, requireNonNull(tables.find(Events.tableId(event))), group, events);
        } else if (type == Events.ANNOTATION) {
            rows.annotate(event, group);
        } else if (Events.isQuery(event)) {
            statement(Query.of(event), group, events);
        } else if (isNeeded(group)) {
            throw switch (type) {
                case Events.LOAD_QUERY -> loggedAsStatement("LOAD DATA", group);
                case Events.INCIDENT ->
                    gap("the source says that changes are missing from its log before " + group.end());
                default -> Events.unreadable("an event of the type " + type);
            };
        }
    }

    /** For an event of a transaction that is applied already. */
    void recall(byte[] event, Groups.Group group) {
        if (Events.isQuery(event)) {
            Effect effect = Query.of(event).effect(collations);
            followedIn(effect).stream()
                    .filter(table -> table.lineage.departed() && !table.holds(group.end()))
                    .forEach(table -> departing.noteLinks(table, effect));
        }
    }

    /** Whether a later stream would have to {@link #recall} a statement that has been taken. */
    boolean needsRecalling() {
        return departing.hasUnlinked();
    }

    /** Fails if a stream that starts here would not know what this one does. */
    void confirmRestartable() {
        departing.beforeRows();
    }

    /** Stops unless every table's snapshot holds this XA transaction, whose rows were not read. */
    void missed(Groups.Group group) {
        if (isNeeded(group)) {
            throw gap("an XA transaction is committed at " + group.end()
                    + ", and it was prepared before this copy began to follow the log");
        }
    }

    private void rows(byte[] event, TableMap map, Groups.Group group, Consumer<Event> events) {
        departing.beforeRows();
        Followed table = map.followed;
        if (kept != null && !table.table.equals(kept)) {
            return;
        }
        if (table.holds(group.end())
                && !isNeededByDescendants(map, Events.operation(Events.type(event)), group.end())) {
            return;
        }
        if (table.lossless && !table.holds(group.end()) && table.lineage.losesValuesAt(group.end())) {
            throw ReplicationException.stale(
                    table.table.name(), "the log has rows from between two alterations, in columns that are not known");
        }
        if (Events.type(event) == Events.PARTIAL_UPDATE) {
            throw ReplicationException.stop(new Problem(
                    table.table.name(),
                    "an update was logged as an edit of a JSON value, with no new value",
                    "set binlog_row_value_options = '' for every session at the source. Then " + Problem.RELOAD));
        }
        rows.decode(event, map, group, departing.guard(events));
    }

    /** For rows that their own table's snapshot holds. If those no longer fit that table, it is the descendants that cannot go on. */
    private static boolean isNeededByDescendants(TableMap map, @Nullable Operation operation, BinlogPosition end) {
        Optional<Followed> waiting = map.followed.children.stream()
                .filter(child -> operation != Operation.INSERT
                        && child.reference().on(requireNonNullElse(operation, Operation.UPDATE))
                                != Reference.Action.NONE)
                .map(child -> child.table().waitingFor(end))
                .filter(Objects::nonNull)
                .findFirst();
        if (waiting.isPresent() && !map.fits(end)) {
            throw ReplicationException.stale(
                    waiting.get().table.name(),
                    "its cascades from " + map.followed.table + " cannot be read, since that table has been altered");
        }
        return waiting.isPresent();
    }

    private void statement(Query query, Groups.Group group, Consumer<Event> events) {
        Effect effect = query.effect(collations);
        if (effect.kind() == Effect.Kind.UNKNOWN && isNeeded(group)) {
            throw loggedAsStatement(query.text(collations).strip().split("\\W", 2)[0], group);
        }
        if (effect.kind() == Effect.Kind.EMPTIED) {
            effect.tables().forEach(name -> failIfOwed(tables.heirOf(name), group));
        }
        for (Followed table : followedIn(effect)) {
            checkKeys(table, effect, group.end());
            if (table.holds(group.end())) {
                checkDescendants(table, effect, group.end());
            } else if (effect.kind() == Effect.Kind.EMPTIED) {
                events.accept(
                        new Truncation(List.of(new Truncation.Emptied(table.table, List.of())), group.transaction()));
            } else if (table.lineage.departed()) {
                departing.pass(table, effect, group.end());
            } else if (table.mayBeChangedBy(effect) && !table.lineage.accountsFor(group.end())) {
                throw ReplicationException.changed(table.table.name());
            }
        }
    }

    /** For rows or a truncation under a name that a table no longer has. */
    private static void failIfOwed(TableMaps.@Nullable Heir heir, Groups.Group group) {
        if (heir != null && heir.until().covers(group.end()) && !heir.table().holds(group.end())) {
            throw ReplicationException.stale(
                    heir.table().table.name(), "the log has changes under its former name, which cannot be read");
        }
    }

    private List<Followed> followedIn(Effect effect) {
        return effect.tables().stream()
                .flatMap(name -> tables.named(name).stream())
                .toList();
    }

    /** No shape tells whether such an index is new or is back, since a copy goes on while it is gone. */
    private static void checkKeys(Followed table, Effect effect, BinlogPosition end) {
        for (Interest.Key key : table.keys) {
            if (!key.since().covers(end)
                    && effect.indexing().makesUniqueWithin(table.lineage.namesAt(end, key.columns()))) {
                throw ReplicationException.stale(
                                key.mapping(),
                                "its rows are found by (" + String.join(", ", key.columns())
                                        + "), which some may have shared until a unique index was added")
                        .ofMapping();
            }
        }
    }

    /** For a table that was loaded with no look at its DDL, as by a refresh. A history takes all DDL before it is loaded. */
    private static void checkDescendants(Followed loaded, Effect effect, BinlogPosition end) {
        Followed waiting = loaded.waitingFor(end);
        if (effect.mayHideCascades() && waiting != null && !waiting.lossless) {
            throw ReplicationException.stale(
                    waiting.table.name(),
                    "cascades reach it from " + loaded.table + ", whose name or foreign keys changed before its load");
        }
    }

    private boolean isNeeded(Groups.Group group) {
        return tables.all().stream().anyMatch(table -> !table.holds(group.end()));
    }

    /** Only its first word is shown, since the rest may hold anyone's values. */
    private static ReplicationException loggedAsStatement(String verb, Groups.Group group) {
        return ReplicationException.stop(new Problem(
                null,
                "a session logged a change as a statement (" + verb + ", before " + group.end()
                        + "), so the log has no rows for it",
                "keep binlog_format = ROW in every session at the source. Then " + Problem.RELOAD_ALL));
    }

    private static ReplicationException gap(String cause) {
        return ReplicationException.stop(new Problem(null, cause, Problem.RELOAD_ALL));
    }
}
