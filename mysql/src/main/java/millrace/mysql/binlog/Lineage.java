package millrace.mysql.binlog;

import static java.util.Objects.requireNonNull;

import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import millrace.api.data.Facts;
import millrace.api.data.Position;
import millrace.api.data.Row;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.sql.match.Naming;
import org.jspecify.annotations.Nullable;

/**
 * The DDL that a copy has taken ahead of the log, by which older rows are fitted to the table's present columns.
 *
 * @param accounted all DDL up to here has been looked at
 * @param departed whether the table is gone, so that the next DDL on it is the end of its changes
 * @param lossy rows up to here may have values that the table has no place for
 * @param formerTables names that the table had, each up to a position. Rows under those cannot be read.
 */
public record Lineage(
        @Nullable BinlogPosition accounted,
        List<Step> steps,
        boolean departed,
        @Nullable BinlogPosition lossy,
        Map<TableName, BinlogPosition> formerTables) {
    /**
     * One statement. Columns go by the names that it left them with, in lower case.
     *
     * @param formerNames of those that it renamed
     * @param fills for those that it added, the one cell that older rows hold, in hexadecimal
     * @param widened those whose values may have been logged in a narrower type
     */
    public record Step(
            BinlogPosition end, Map<String, String> formerNames, Map<String, String> fills, Set<String> widened) {}

    /** What one of the table's columns was in older rows: a logged one of this name, or else this cell. */
    record Origin(@Nullable String name, @Nullable Row fill, boolean widened) {}

    public static Lineage parse(String stored) {
        Facts facts = Facts.parse(stored);
        return new Lineage(
                facts.has("accounted") ? BinlogPosition.parse(facts.get("accounted")) : null,
                facts.numbered("step").values().stream()
                        .map(step -> new Step(
                                BinlogPosition.parse(step.get("end")),
                                step.ofKind("was"),
                                step.ofKind("fill"),
                                Set.copyOf(step.list("widened"))))
                        .toList(),
                facts.flag("departed"),
                facts.has("lossy") ? BinlogPosition.parse(facts.get("lossy")) : null,
                facts.numbered("table").values().stream()
                        .collect(Collectors.toMap(
                                table -> new TableName(table.get("schema"), table.get("name")),
                                table -> BinlogPosition.parse(table.get("until")))));
    }

    /** Without what only the log up to here needed. */
    public Lineage after(Position applied) {
        return new Lineage(
                accounted == null || applied.covers(accounted) ? null : accounted,
                steps.stream().filter(step -> !applied.covers(step.end())).toList(),
                departed,
                lossy == null || applied.covers(lossy) ? null : lossy,
                formerTables.entrySet().stream()
                        .filter(table -> !applied.covers(table.getValue()))
                        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
    }

    /** Past a statement that changes nothing for it. */
    public Lineage accounting(BinlogPosition end) {
        return new Lineage(end, steps, departed, lossy, formerTables);
    }

    boolean losesValuesAt(BinlogPosition end) {
        return lossy != null && lossy.covers(end);
    }

    public boolean accountsFor(BinlogPosition end) {
        return accounted != null && accounted.covers(end);
    }

    /** Whether its steps add a column that the table does not have. */
    public boolean addsColumnBeyond(Table table) {
        return steps.stream().mapToLong(step -> step.fills().size()).sum()
                > table.columns().stream()
                        .filter(column -> originOf(column.name(), steps.size()).fill() != null)
                        .count();
    }

    /** How many of the steps came after the transaction that ends here. */
    int stepsAfter(BinlogPosition end) {
        int later = 0;
        while (later < steps.size()
                && !end.covers(steps.get(steps.size() - 1 - later).end())) {
            later++;
        }
        return later;
    }

    /** The names that these columns had after the transaction that ends here, if they were there. */
    List<String> namesAt(BinlogPosition end, List<String> columns) {
        return columns.stream()
                .flatMap(column ->
                        Stream.ofNullable(originOf(column, stepsAfter(end)).name()))
                .toList();
    }

    /** Traces a column back through the last so many steps. */
    Origin originOf(String column, int later) {
        String name = Naming.ignoringCase(column);
        boolean widened = false;
        for (int at = steps.size() - 1; at >= steps.size() - later; at--) {
            Step step = steps.get(at);
            String fill = step.fills().get(name);
            if (fill != null) {
                byte[] cell = HexFormat.of().parseHex(fill);
                return new Origin(null, new Row(cell, 0, cell.length), false);
            }
            widened |= step.widened().contains(name);
            name = step.formerNames().getOrDefault(name, name);
        }
        return new Origin(name, null, widened);
    }

    @Override
    public String toString() {
        Facts facts = new Facts();
        if (accounted != null) {
            facts.put("accounted", accounted);
        }
        if (lossy != null) {
            facts.put("lossy", lossy);
        }
        for (int number = 0; number < steps.size(); number++) {
            Step step = steps.get(number);
            Facts ofStep = new Facts().put("end", step.end()).putList("widened", new TreeSet<>(step.widened()));
            step.formerNames().forEach((name, former) -> ofStep.put("was:" + name, former));
            step.fills().forEach((name, fill) -> ofStep.put("fill:" + name, fill));
            facts.put("step:" + number, ofStep);
        }
        int place = 0;
        for (TableName table : new TreeSet<>(formerTables.keySet())) {
            facts.put(
                    "table:" + place++,
                    new Facts()
                            .put("schema", table.schema())
                            .put("name", table.name())
                            .put("until", requireNonNull(formerTables.get(table))));
        }
        return (departed ? facts.put("departed", true) : facts).toString();
    }
}
