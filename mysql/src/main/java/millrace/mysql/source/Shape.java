package millrace.mysql.source;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import millrace.api.data.Facts;
import millrace.mysql.catalog.Attribute;
import millrace.mysql.catalog.Index;
import millrace.mysql.catalog.Relation;
import millrace.mysql.statement.Clause;
import millrace.mysql.statement.Effect;
import millrace.sql.match.Naming;
import millrace.sql.shape.Outline;

/**
 * What is stored of a table's definition.
 *
 * @param key the names of its columns
 * @param unique the same for each unique index
 * @param cascades its foreign keys' actions, in words
 * @param links the same keys in full. A shape from an earlier version has none.
 */
record Shape(
        List<Attribute> columns, List<String> key, List<Set<String>> unique, List<String> cascades, List<Link> links) {
    static Shape of(Relation relation, List<Integer> key, List<Link> links) {
        return new Shape(
                relation.attributes(),
                key.stream().map(relation.columnNames()::get).toList(),
                relation.indexes().stream()
                        .filter(Index::unique)
                        .map(index -> Set.copyOf(index.columns()))
                        .toList(),
                links.stream()
                        .map(link -> link.parent() + " " + link.onDelete() + " " + link.onUpdate())
                        .sorted()
                        .toList(),
                links);
    }

    static Shape parse(String stored) {
        Facts facts = Facts.parse(stored);
        return new Shape(
                facts.numbered("column").values().stream().map(Shape::attribute).toList(),
                facts.list("key"),
                facts.ofKind("unique").keySet().stream()
                        .map(number -> Set.copyOf(facts.list("unique:" + number)))
                        .toList(),
                facts.list("cascades"),
                facts.numbered("link").values().stream().map(Link::parse).toList());
    }

    /**
     * What the first of these statements made of it, where all of them lead to {@code last}. Empty unless that one only drops columns,
     * or adds some that the others leave alone.
     */
    Optional<Shape> after(List<Effect> statements, Shape last) {
        Set<String> touchedLater = statements.stream()
                .skip(1)
                .flatMap(statement -> statement.clauses().stream())
                .flatMap(clause -> Stream.of(clause.column(), clause.newName()))
                .map(Naming::ignoringCase)
                .collect(Collectors.toSet());
        List<Attribute> next = new ArrayList<>(columns);
        for (Clause clause : statements.get(0).clauses()) {
            int place = placeOf(last.columns, clause.column());
            boolean adds = clause.verb() == Clause.Verb.ADD || clause.verb() == Clause.Verb.ADD_WITH_DEFAULT;
            if (clause.verb() == Clause.Verb.DROP) {
                next.removeIf(column -> placeOf(List.of(column), clause.column()) == 0);
            } else if (adds && place >= 0 && !touchedLater.contains(Naming.ignoringCase(clause.column()))) {
                next.add(
                        last.columns.stream()
                                .skip(place)
                                .mapToInt(later -> placeOf(next, later.name()))
                                .filter(at -> at >= 0)
                                .findFirst()
                                .orElse(next.size()),
                        last.columns.get(place));
            } else {
                return Optional.empty();
            }
        }
        List<String> names = next.stream().map(Attribute::name).toList();
        return names.containsAll(key)
                ? Optional.of(new Shape(
                        next, key, unique.stream().filter(names::containsAll).toList(), cascades, links))
                : Optional.empty();
    }

    private static int placeOf(List<Attribute> columns, String name) {
        return columns.stream()
                .map(Attribute::name)
                .map(Naming::ignoringCase)
                .toList()
                .indexOf(Naming.ignoringCase(name));
    }

    /** The function gives each column's id, by its name. */
    Outline outline(UnaryOperator<String> ids) {
        return new Outline(
                columns.stream()
                        .map(column -> new Outline.Field(
                                ids.apply(column.name()), column.name(), column.declaration(), column.nullable()))
                        .toList(),
                key,
                unique);
    }

    private static Attribute attribute(Facts column) {
        return new Attribute(
                column.get("name"),
                column.get("kind"),
                column.get("type"),
                column.number("length"),
                column.number("bytes"),
                (int) column.number("scale"),
                column.get("charset"),
                column.get("collation"),
                column.flag("nullable"),
                false,
                column.has("default") ? column.get("default") : null,
                column.get("extra"),
                column.get("expression"));
    }

    private static Facts factsOf(Attribute column) {
        Facts facts = new Facts()
                .put("name", column.name())
                .put("kind", column.typeName())
                .put("type", column.columnType())
                .put("length", column.length())
                .put("bytes", column.bytes())
                .put("scale", column.scale())
                .put("charset", column.charset())
                .put("collation", column.collation())
                .put("nullable", column.nullable())
                .put("extra", column.extra())
                .put("expression", column.expression());
        return column.defaultValue() == null ? facts : facts.put("default", column.defaultValue());
    }

    @Override
    public String toString() {
        Facts facts = new Facts().putList("key", key).putList("cascades", cascades);
        for (int number = 0; number < columns.size(); number++) {
            facts.put("column:" + number, factsOf(columns.get(number)));
        }
        for (int number = 0; number < unique.size(); number++) {
            facts.putList("unique:" + number, new TreeSet<>(unique.get(number)));
        }
        for (int number = 0; number < links.size(); number++) {
            facts.put("link:" + number, links.get(number).facts());
        }
        return facts.toString();
    }
}
