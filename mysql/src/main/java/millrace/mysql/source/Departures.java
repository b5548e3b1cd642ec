package millrace.mysql.source;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import millrace.api.data.Reference;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.source.Evolution;
import millrace.api.source.Past;
import millrace.mysql.binlog.BinlogPosition;
import millrace.mysql.binlog.DdlHistory;
import millrace.mysql.binlog.Lineage;
import millrace.mysql.statement.Effect;

/** Rebuilds the tables that the source no longer has, so that their copies can get their last changes and cascades. */
final class Departures {
    private final Map<TableName, Past> vanished;
    private final Ahead ahead;
    private final Map<TableName, Table> tables = new HashMap<>();

    Departures(
            List<Table> present,
            Map<TableName, Past> vanished,
            Ahead ahead,
            BiFunction<TableName, Shape, Optional<Table>> recall) {
        this.vanished = vanished;
        this.ahead = ahead;
        present.forEach(table -> tables.put(table.name(), table));
        vanished.forEach((name, past) -> {
            if (past.since() != null) {
                recall.apply(name, Shape.parse(past.shape())).ifPresent(table -> tables.put(name, table));
            }
        });
    }

    /** Those that no statement can have taken away. None if the log was not read. */
    List<TableName> unexplained() {
        return vanished.entrySet().stream()
                .filter(gone -> ahead.context() != null && isUnexplained(gone.getKey(), gone.getValue()))
                .map(Map.Entry::getKey)
                .toList();
    }

    private boolean isUnexplained(TableName name, Past past) {
        Lineage lineage = Lineage.parse(past.lineage());
        return !lineage.departed()
                && ahead.on(name, lineage, past.since()).stream()
                        .noneMatch(statement -> statement.effect().kind() == Effect.Kind.REMOVED);
    }

    List<Evolution> evolutions() {
        return vanished.entrySet().stream()
                .flatMap(gone ->
                        Optional.ofNullable(tables.get(gone.getKey()))
                                .map(table -> evolution(table, gone.getValue()))
                                .stream())
                .toList();
    }

    private Evolution evolution(Table table, Past past) {
        Lineage lineage = Lineage.parse(past.lineage());
        List<DdlHistory.Entry> statements = ahead.on(table.name(), lineage, past.since());
        // No row can follow the statement that took it away, so a stream has no cause to fail at that one.
        BinlogPosition accounted = statements.size() == 1 ? statements.get(0).end() : lineage.accounted();
        String last = new Lineage(accounted, lineage.steps(), true, lineage.lossy(), lineage.formerTables()).toString();
        // Once that statement is applied, no cascade reaches it.
        return statements.isEmpty() ? Evolution.ofDeparted(table, last) : withCascades(table, last);
    }

    /** A shape that an earlier version stored has no links. */
    private Evolution withCascades(Table table, String lineage) {
        Shape shape = Shape.parse(table.shape());
        List<Reference> references = shape.links().stream()
                .flatMap(link -> link.between(table, tables.get(link.parent())).stream())
                .toList();
        return references.size() == shape.cascades().size()
                ? Evolution.ofDeparted(table.withReferences(references), lineage)
                : Evolution.ofDeparted(table, lineage)
                        .losing("cascades into it cannot be worked out from its stored foreign keys");
    }
}
