package millrace.postgres.target;

import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Truncation;
import millrace.api.target.Mapping;
import millrace.sql.Sql;

/** Empties tables or parts of them in one statement, so that foreign keys among them are checked once all are empty. */
final class Emptying {
    private Emptying() {}

    /** TRUNCATE is quicker than DELETE, but readers wait for its commit. */
    static void run(Connection connection, List<Truncation.Emptied> emptied, Statements known, boolean mayTruncate)
            throws SQLException {
        List<String> leaves = new ArrayList<>();
        List<String> others = new ArrayList<>();
        for (Truncation.Emptied each : emptied) {
            TargetTable table = known.table(each.table());
            if (!each.parts().stream().allMatch(part -> holdsAtTarget(part, table))) {
                throw ReplicationException.emptiedInPart(each.table().name());
            }
            String where = each.parts().stream().map(part -> "(" + part + ")").collect(joining(" OR "));
            (where.isEmpty() && table.truncatable() && !table.defers() ? leaves : others)
                    .add(table.relation().rows() + (where.isEmpty() ? "" : " WHERE " + where));
        }
        refuseToCascadeBeyond(
                connection,
                emptied.stream().map(each -> known.table(each.table())).toList());
        // These go first either way, so that a reader of this database's log meets children before their parents.
        if (mayTruncate && !leaves.isEmpty()) {
            Sql.execute(connection, "TRUNCATE " + String.join(", ", leaves));
        } else {
            deleteAtOnce(connection, leaves);
        }
        deleteAtOnce(connection, others);
    }

    private static void deleteAtOnce(Connection connection, List<String> rows) throws SQLException {
        if (!rows.isEmpty()) {
            Sql.execute(
                    connection,
                    IntStream.range(0, rows.size())
                            .mapToObj(place -> "d" + place + " AS (DELETE FROM " + rows.get(place) + ")")
                            .collect(joining(", ", "WITH ", " SELECT")));
        }
    }

    /** A part's condition is in the source's names, types and values. */
    private static boolean holdsAtTarget(String part, TargetTable table) {
        Mapping mapping = table.destination().mapping();
        return !part.equals(Truncation.Emptied.UNTOLD)
                && mapping.rename().isEmpty()
                && table.columns().stream().noneMatch(column -> {
                    String name = mapping.nameOf(column.index());
                    return part.contains(name.replace("\"", "\"\""))
                            && (mapping.types().containsKey(name) || (mapping.nullsUnfit() && column.check() != null));
                });
    }

    private static void refuseToCascadeBeyond(Connection connection, List<TargetTable> emptied) throws SQLException {
        Map<Long, String> children = new HashMap<>();
        emptied.forEach(table -> children.putAll(table.cascades()));
        emptied.forEach(table -> children.remove(table.relation().oid()));
        for (String child : children.values()) {
            if (Sql.holds(connection, "SELECT EXISTS (SELECT FROM " + child + ")")) {
                throw new SQLException(
                        "that would cascade into the rows of " + child + ", through its foreign key", "23503");
            }
        }
    }
}
