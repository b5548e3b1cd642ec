package millrace.postgres.schema;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import millrace.api.data.Column;
import millrace.api.data.Facts;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.postgres.catalog.Attribute;
import millrace.postgres.catalog.Layout;
import millrace.postgres.catalog.Relation;
import millrace.postgres.catalog.Types;
import millrace.postgres.values.PostgresType;
import org.jspecify.annotations.Nullable;

/**
 * Rebuilds a table from a stored shape. The log is decoded by the catalog as it was, and still has the changes of that time.
 *
 * @param present what the table has become, or null if it is gone. It takes in the changes of that one's partitions too.
 */
record Recollection(
        TableName name,
        Shape shape,
        boolean binary,
        @Nullable Table present) {
    /** Empty if its cells could not be read without it. Adds its layout. */
    Optional<Table> recall(Connection connection, String defaultSchema, Map<Table, Layout> layouts)
            throws SQLException {
        List<Attribute> attributes = new ArrayList<>();
        shape.attributes().forEach((number, column) -> attributes.add(attribute(number, column)));
        Types types =
                Types.read(connection, attributes.stream().map(Attribute::type).toList());
        if (attributes.isEmpty()
                || attributes.stream()
                        .anyMatch(column -> !column.formula().isEmpty()
                                || !types.has(column.type())
                                || (binary && !types.survivesBinary(column.type())))) {
            return Optional.empty();
        }
        List<String> names = attributes.stream().map(Attribute::name).toList();
        Table table = new Table(
                name,
                name.schema().equals(defaultSchema),
                attributes.stream()
                        .map(column -> new Column(
                                column.name(),
                                PostgresType.inLog(column, types, binary, true, List.of()),
                                !column.notNull(),
                                false))
                        .toList(),
                shape.key().stream().map(names::indexOf).toList(),
                shape.key().isEmpty() || (present != null && present.fullBeforeImages()),
                shape.toString(),
                List.of());
        Map<Long, List<Attribute>> slots = new HashMap<>(Map.of(shape.table(), attributes));
        Map<Long, Relation> leaves = new TreeMap<>();
        for (Shape of : present == null ? List.of(shape) : List.of(shape, Shape.parse(present.shape()))) {
            of.leaves().forEach(leaf -> leaves.putIfAbsent(leaf, relation(leaf, leaf == of.table() ? 0 : of.table())));
        }
        leaves.keySet().forEach(leaf -> slots.put(leaf, attributes));
        layouts.put(table, new Layout(relation(shape.table(), 0), List.copyOf(leaves.values()), binary, slots, null));
        return Optional.of(table);
    }

    private Attribute attribute(int number, Facts column) {
        return new Attribute(
                shape.table(),
                number,
                column.get("name"),
                column.number("type"),
                (int) column.number("modifier"),
                column.get("declared"),
                !column.flag("nullable"),
                ' ',
                false,
                false,
                column.flag("loose"),
                shape.versions().getOrDefault(String.valueOf(number), ""),
                false,
                0,
                column.get("formula"),
                null);
    }

    private Relation relation(long oid, long parent) {
        return new Relation(oid, name, 'r', parent, true, 'd', 0, true, true, true, false, false, 0, 0);
    }
}
