package millrace.mysql.source;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import millrace.api.data.CascadeGraph;
import millrace.api.data.Edit;
import millrace.api.data.Position;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.source.Evolution;
import millrace.api.source.Past;
import millrace.mysql.binlog.BinlogPosition;
import millrace.mysql.binlog.BinlogStream;
import millrace.mysql.binlog.DdlHistory;
import millrace.mysql.binlog.Lineage;
import millrace.mysql.catalog.Attribute;
import org.jspecify.annotations.Nullable;

/** Sets each table beside its stored shape. The log is read ahead for its DDL only if something is known to have changed. */
final class Evolver {
    private static final String INHERITED = "cascades reach it from a table with another name or other foreign keys, ";

    private final DdlHistory history;
    private final Supplier<BinlogStream.Context> context;
    private final BiFunction<TableName, Shape, Optional<Table>> recall;
    private final Consumer<TableName> confirmSeen;

    /** {@code recall} rebuilds a table that is gone, and {@code confirmSeen} fails at one that is hidden, or has hidden columns. */
    Evolver(
            DdlHistory history,
            Supplier<BinlogStream.Context> context,
            BiFunction<TableName, Shape, Optional<Table>> recall,
            Consumer<TableName> confirmSeen) {
        this.history = history;
        this.context = context;
        this.recall = recall;
        this.confirmSeen = confirmSeen;
    }

    List<Evolution> evolve(
            List<Table> tables, Map<TableName, Past> pasts, @Nullable BinlogPosition applied, boolean doubt) {
        Map<TableName, Past> vanished = new TreeMap<>(pasts);
        tables.forEach(table -> vanished.remove(table.name()));
        boolean changed = doubt
                || !vanished.isEmpty()
                || tables.stream().anyMatch(table -> differs(table, pasts.get(table.name())));
        BinlogStream.Context now = changed && applied != null ? context.get() : null;
        Ahead ahead = new Ahead(now == null ? List.of() : history.after(requireNonNull(applied), now), now);
        Map<TableName, TableName> formerNames = new HashMap<>();
        vanished.keySet().forEach(name -> formerNames.put(ahead.lastNameOf(name), name));
        List<Evolution> evolutions = new ArrayList<>();
        List<TableName> ancestors = new ArrayList<>();
        for (Table table : tables) {
            TableName former = pasts.containsKey(table.name()) ? table.name() : formerNames.get(table.name());
            if (former != null) {
                vanished.remove(former);
                Past past = requireNonNull(pasts.get(former));
                if (now != null && differs(table, past)) {
                    confirmSeen.accept(table.name());
                }
                Evolution evolution = evolve(former, table, past, applied, ahead);
                evolutions.add(evolution);
                if (hidesCascades(evolution, past, ahead)) {
                    ancestors.add(table.name());
                }
            }
        }
        Departures departures = new Departures(tables, vanished, ahead, recall);
        departures.unexplained().forEach(confirmSeen);
        evolutions.addAll(departures.evolutions());
        return withDescendants(evolutions, ancestors, tables);
    }

    /** Whether a stream might pass a cascade through the table and not notice. Rows that merely no longer fit, it does notice. */
    private static boolean hidesCascades(Evolution evolution, Past past, Ahead ahead) {
        return evolution.loss() != null
                && (evolution.edits().contains(Edit.Redefine.SWAP)
                        || !Shape.parse(past.shape())
                                .cascades()
                                .equals(Shape.parse(evolution.table().shape()).cascades())
                        || ahead.withIndexing(evolution.former(), Lineage.parse(past.lineage()), past.since()).stream()
                                .anyMatch(statement -> statement.effect().mayHideCascades()));
    }

    /** Has the descendants of these ancestors reloaded with them. One that is gone gets no more changes instead. */
    private static List<Evolution> withDescendants(
            List<Evolution> evolutions, List<TableName> ancestors, List<Table> present) {
        List<Table> tables = new ArrayList<>(present);
        evolutions.stream().filter(Evolution::departed).forEach(gone -> tables.add(gone.table()));
        CascadeGraph cascades = new CascadeGraph(tables);
        Map<TableName, String> losses = new HashMap<>();
        ancestors.forEach(ancestor -> cascades.descendants(ancestor)
                .forEach(descendant -> losses.putIfAbsent(descendant, INHERITED + ancestor)));
        return evolutions.stream()
                .map(evolution -> Optional.ofNullable(
                                losses.get(evolution.table().name()))
                        .map(evolution::losing)
                        .orElse(evolution))
                .toList();
    }

    TableName lastNameOf(TableName table, BinlogPosition applied) {
        BinlogStream.Context now = context.get();
        return new Ahead(history.after(applied, now), now).lastNameOf(table);
    }

    /** The table as it was, and once that is outgrown, as the next statement left it. */
    Optional<Evolution> interim(Evolution whole, Past past, BinlogPosition applied, boolean outgrown) {
        TableName name = whole.former();
        Shape then = Shape.parse(past.shape());
        // Such a loss shows only until the ancestor is revised, so it cannot be put off.
        if (requireNonNullElse(whole.loss(), "").startsWith(INHERITED)) {
            return Optional.empty();
        }
        // What the log leaves out cannot be fetched in a former shape.
        if (!whole.leavesValuesBehind()
                || !whole.table().fullBeforeImages()
                || then.columns().stream().anyMatch(Attribute::isGenerated)) {
            return Optional.empty();
        }
        Lineage pending = Lineage.parse(past.lineage()).after(applied);
        if (!outgrown) {
            return unchanged(whole, then, pending);
        }
        BinlogStream.Context now = context.get();
        Ahead ahead = new Ahead(history.after(applied, now), now);
        // A shape is recalled only with all its cascades, so such a statement concerns another constraint.
        Optional<DdlHistory.Entry> harmless = ahead.withIndexing(name, pending, past.since()).stream()
                .findFirst()
                .filter(statement -> !statement.effect().alters()
                        && !statement.effect().indexing().makesUnique(then.key()));
        if (harmless.isPresent()) {
            return unchanged(whole, then, pending.accounting(harmless.get().end()));
        }
        List<DdlHistory.Entry> statements = ahead.on(name, pending, past.since());
        if (statements.size() < 2) {
            return Optional.empty();
        }
        return then.after(
                        statements.stream().map(DdlHistory.Entry::effect).toList(),
                        Shape.parse(whole.table().shape()))
                .flatMap(next -> recall(whole, next))
                .map(table -> {
                    Descent descent = new Descent(table, then, pending);
                    descent.play(statements.get(0));
                    return descent.conclude(
                            name,
                            statements.get(0).end(),
                            column -> now.unlogged()
                                    .defaultOf(
                                            whole.table(),
                                            whole.table()
                                                    .indexesOf(table.namesOf(List.of(column)))
                                                    .get(0)));
                })
                .filter(step -> step.loss() == null && !step.edits().isEmpty());
    }

    private Optional<Evolution> unchanged(Evolution whole, Shape then, Lineage lineage) {
        return recall(whole, then)
                .map(table -> new Evolution(whole.former(), table, List.of(), null, lineage.toString(), false));
    }

    /** With the present table's cascades, as far as their columns were in the same places. */
    private Optional<Table> recall(Evolution whole, Shape shape) {
        Table present = whole.table();
        return recall.apply(whole.former(), shape)
                .map(table -> table.withReferences(present.references().stream()
                        .filter(reference -> !whole.isRenamed() && table.placesAs(present, reference.columns()))
                        .toList()))
                .filter(table -> table.references().size() == shape.cascades().size());
    }

    private static boolean differs(Table table, @Nullable Past past) {
        return past != null && !past.shape().equals(table.shape());
    }

    private Evolution evolve(TableName former, Table table, Past past, @Nullable BinlogPosition applied, Ahead ahead) {
        Lineage stored = Lineage.parse(past.lineage());
        Lineage pending = applied == null ? stored : stored.after(applied);
        Position since = past.since();
        List<DdlHistory.Entry> statements = ahead.withIndexing(former, pending, since);
        List<DdlHistory.Entry> altering = ahead.on(former, pending, since);
        if ((statements.isEmpty() || since == null) && !differs(table, past) && former.equals(table.name())) {
            return new Evolution(former, table, List.of(), null, pending.toString(), false);
        }
        Descent descent = new Descent(table, Shape.parse(past.shape()), pending);
        statements.forEach(descent::play);
        Map<TableName, BinlogPosition> names =
                altering.isEmpty() ? Map.of() : ahead.namesBefore(former, altering.get(0));
        if (since == null && !names.isEmpty() && !descent.explainsColumns()) {
            // A copy takes its table's new name first, and only then what was done under the former one.
            descent = new Descent(table, Shape.parse(past.shape()), pending);
            ahead.under(names, altering.get(0), pending).forEach(descent::play);
            statements.forEach(descent::play);
        }
        descent.wasOnce(names);
        BinlogStream.Context now = ahead.context();
        return now == null
                ? descent.concludeUnread(former)
                : descent.conclude(
                        former, history.reached(), column -> now.unlogged().defaultOf(table, column));
    }
}
