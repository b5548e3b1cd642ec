package millrace.mysql.source;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Reference;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.source.Evolution;
import millrace.api.source.Past;
import millrace.mysql.binlog.BinlogPosition;
import millrace.mysql.binlog.DdlHistory;
import millrace.mysql.binlog.Lineage;
import millrace.mysql.binlog.Orphans;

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
        return Evolution.ofDeparted(
                // Once that statement is applied, no cascade reaches it.
                statements.isEmpty() ? table : withCascades(table),
                new Lineage(accounted, lineage.steps(), true, lineage.lossy(), lineage.formerTables()).toString());
    }

    private Table withCascades(Table table) {
        Shape shape = Shape.parse(table.shape());
        if (shape.links().size() != shape.cascades().size()) {
            throw lost(table, "an earlier version of Millrace did not store its foreign keys' columns");
        }
        List<Reference> references = shape.links().stream()
                .map(link -> link.between(table, tables.get(link.parent()))
                        .orElseThrow(
                                () -> lost(table, link.parent() + " is no longer replicated under the same names")))
                .toList();
        return table.withReferences(references);
    }

    private static ReplicationException lost(Table table, String cause) {
        return ReplicationException.stop(Orphans.withoutLastCascades(table.name(), cause));
    }
}
