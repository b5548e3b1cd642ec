package millrace.postgres.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import millrace.postgres.catalog.Attribute;
import millrace.postgres.catalog.Catalog;
import millrace.postgres.catalog.Relation;
import millrace.postgres.catalog.Type;
import org.jspecify.annotations.Nullable;

/**
 * The facts about a table that its copy depends on. PostgreSQL logs no DDL, so a change shows only as a difference
 * between two of these. Columns are known by number and tables by identity, so a drop and an add of the same name differ.
 *
 * <p>It is stored as a query string of facts, each named {@code kind} or {@code kind:number}.
 */
final class Shape {
    private final Map<String, String> facts;

    private Shape(Map<String, String> facts) {
        this.facts = facts;
    }

    static Shape of(Catalog catalog, Relation root, Set<String> key, String publicationOptions, int problems) {
        Map<String, String> facts = new TreeMap<>();
        facts.put("table", String.valueOf(root.oid()));
        facts.put("key", String.join(", ", new TreeSet<>(key)));
        facts.put("options", publicationOptions);
        facts.put("problems", String.valueOf(problems));
        for (Attribute column : catalog.attributes(root)) {
            facts.put(
                    "column:" + column.number(),
                    column.name() + " " + column.declaration() + (column.isGenerated() ? " generated" : ""));
            facts.put("version:" + column.number(), column.version());
            for (Type type : catalog.types().closure(column.type())) {
                if (type.kind() == 'c') {
                    facts.put("fields:" + type.oid(), type.structure());
                }
                for (String label : type.labels()) {
                    String[] numbered = label.split(":", 2);
                    facts.put("label:" + numbered[0], numbered[1]);
                }
            }
        }
        for (Relation leaf : catalog.leaves(root)) {
            facts.put("member:" + leaf.oid(), String.valueOf(leaf.membership()));
            facts.put("file:" + leaf.oid(), String.valueOf(leaf.file()));
        }
        return new Shape(facts);
    }

    static Shape parse(String stored) {
        Map<String, String> facts = new TreeMap<>();
        for (String fact : stored.split("&")) {
            String[] pair = fact.split("=", 2);
            facts.put(pair[0], pair.length == 2 ? URLDecoder.decode(pair[1], UTF_8) : "");
        }
        return new Shape(facts);
    }

    Optional<String> differenceFrom(Shape former) {
        if (differs(former, "table")) {
            return Optional.of("another table has taken its name");
        }
        for (String fact : changed(former, "column")) {
            return Optional.of(change("the column", former.facts.get(fact), facts.get(fact)));
        }
        if (differs(former, "key")) {
            return Optional.of("its key was (" + former.facts.get("key") + ") and is (" + facts.get("key") + ")");
        }
        for (String fact : changed(former, "fields")) {
            return Optional.of(change("the composite type of", former.facts.get(fact), facts.get(fact)));
        }
        for (String fact : changed(former, "label")) {
            // A new label changes no row. The target refuses it until it has it too.
            if (former.facts.containsKey(fact)) {
                return Optional.of(change("the enum label", former.facts.get(fact), facts.get(fact)));
            }
        }
        for (String fact : changed(former, "member")) {
            return Optional.of(
                    facts.containsKey(fact) && former.facts.containsKey(fact)
                            ? "it has been out of the publication, so changes to it may be missing from the log"
                            : "a partition was added or removed");
        }
        if (differs(former, "options")) {
            return Optional.of("the publication was altered, so changes to it may be missing from the log");
        }
        // ALTER COLUMN TYPE ... USING can change every value and keep the type. These two traces are all that it
        // leaves.
        if (differs(former, "version") && differs(former, "file")) {
            return Optional.of(
                    "a column was altered and the table was rewritten, which can change values with no trace in the log");
        }
        return Optional.empty();
    }

    private boolean differs(Shape former, String kind) {
        return !changed(former, kind).isEmpty();
    }

    private List<String> changed(Shape former, String kind) {
        return Stream.concat(facts.keySet().stream(), former.facts.keySet().stream())
                .filter(fact -> fact.equals(kind) || fact.startsWith(kind + ":"))
                .filter(fact -> !Objects.equals(facts.get(fact), former.facts.get(fact)))
                .toList();
    }

    private static String change(String what, @Nullable String was, @Nullable String is) {
        if (was == null) {
            return what + " `" + is + "` was added";
        }
        return what + " `" + was + (is == null ? "` was dropped" : "` became `" + is + "`");
    }

    @Override
    public String toString() {
        return facts.entrySet().stream()
                .map(fact -> fact.getKey() + "=" + URLEncoder.encode(fact.getValue(), UTF_8))
                .collect(joining("&"));
    }
}
