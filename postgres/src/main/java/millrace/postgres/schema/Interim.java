package millrace.postgres.schema;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import millrace.api.data.Edit;
import millrace.api.data.Table;
import millrace.api.source.Evolution;
import millrace.postgres.catalog.Attribute;
import millrace.postgres.catalog.Layout;
import org.jspecify.annotations.Nullable;

/**
 * A shape between a table's stored one and its present one. The log does not say where DDL falls, but it describes each row by the
 * names of its columns, so a shape that is guessed wrongly reads no row.
 *
 * @param fills what older rows hold in the columns that it adds
 */
record Interim(Shape shape, @Nullable Lineage lineage, Map<String, Edit.Fill> fills) {
    Evolution from(Shape then, Table table) {
        return new Evolution(table.name(), table, shape.editsFrom(then), null, "", false)
                .withLineage(lineage == null ? "" : lineage.withoutDrops().toString(), fills);
    }

    /** {@code pending} is the lineage of the stored shape, and the layout is the present table's. */
    record Finder(Evolution whole, Shape then, @Nullable Lineage pending, Layout layout) {
        Optional<Interim> find(boolean outgrown) {
            Shape now = Shape.parse(whole.table().shape());
            if (!then.isWhole()
                    || now.hidesDropFrom(then)
                    || (pending != null
                            && (!pending.dropped().isEmpty() || !then.hasAllColumnsAfter(pending.slots())))) {
                return Optional.empty();
            }
            return outgrown ? afterFirstDrop(now) : Optional.of(withAdditions(now));
        }

        /** It reads up to the first drop or new type, and so a transaction that fills a new column from an old one and drops that. */
        private Interim withAdditions(Shape now) {
            boolean knowsAdditions = now.hasAllColumnsAfter(then.slots());
            if (knowsAdditions && onlyGainsPlainColumns(now) && isRetyped(now)) {
                // The rewrite has hidden what older rows held in the new columns. NULL will do until the reload that it
                // brings.
                Lineage lineage = requireNonNullElse(lineageOf(then, now), Lineage.of(then));
                return new Interim(then.widenedBy(now, true), lineage.endless(), Map.of());
            }
            if (whole.loss() != null || !knowsAdditions) {
                return new Interim(then.widenedBy(now, false), lineageOf(then, now), Map.of());
            }
            Map<String, Edit.Fill> fills = new HashMap<>();
            for (Edit edit : whole.edits()) {
                if (edit instanceof Edit.AddColumn add && add.fill() != null) {
                    fills.put(then.freeName(add.name()), add.fill());
                }
            }
            return new Interim(then.widenedBy(now, true), Lineage.parse(whole.lineage()), fills);
        }

        /** After an alteration that is pending, or beside a drop, a later column's type alone would not tell it from the others. */
        private boolean onlyGainsPlainColumns(Shape now) {
            return now.slots() > then.slots()
                    && (pending == null || pending.until() == 0)
                    && Edit.dropped(whole.edits()).isEmpty()
                    && layout.columns().stream().noneMatch(Attribute::isGenerated);
        }

        private boolean isRetyped(Shape now) {
            return now.table() == then.table()
                    && now.rewrittenSince(then).stream()
                            .anyMatch(column ->
                                    then.attributes().containsKey(column.intValue()) && !now.typesAlike(then, column));
        }

        /** A dropped column's version is the id of the transaction that dropped it. Empty if that drop is all that is left to take. */
        private Optional<Interim> afterFirstDrop(Shape now) {
            TreeMap<Long, Set<Integer>> drops = new TreeMap<>();
            layout.slotsOf(layout.root()).stream()
                    .filter(slot -> slot.dropped() && then.attributes().containsKey(slot.number()))
                    .forEach(slot -> drops.computeIfAbsent(Long.valueOf(slot.version()), unused -> new HashSet<>())
                            .add(slot.number()));
            if (now.table() != then.table() || drops.size() < (whole.loss() == null ? 2 : 1)) {
                return Optional.empty();
            }
            Set<Integer> first = drops.firstEntry().getValue();
            Shape next = then.without(first);
            return next.hasKey() && !couldPassForLater(first, next)
                    ? Optional.of(new Interim(next, lineageOf(next, now), Map.of()))
                    : Optional.empty();
        }

        /** Where a rewrite kept a column's type, the rows after it pass for those before it. */
        private @Nullable Lineage lineageOf(Shape interim, Shape now) {
            Lineage lineage = pending == null ? Lineage.of(interim) : pending;
            return lineage.with(lineage.doubts()
                    .and(
                            now.rewrittenSince(then).stream()
                                    .filter(column -> now.typesAlike(then, column))
                                    .toList(),
                            List.of()));
        }

        /** Columns that came later are known by their types alone, since they may have had other names. */
        private boolean couldPassForLater(Set<Integer> dropped, Shape next) {
            int earlier = pending == null ? then.slots() : pending.slots();
            int lastNamed = next.attributes().keySet().stream()
                    .filter(number -> number <= earlier)
                    .reduce(0, Math::max);
            return dropped.stream()
                    .filter(number -> number > lastNamed)
                    .map(number -> requireNonNull(then.attributes().get(number)).number("type"))
                    .anyMatch(type -> next.attributes().entrySet().stream()
                            .anyMatch(later -> later.getKey() > earlier
                                    && Evolver.keepsCells(type, later.getValue().number("type"))));
        }
    }
}
