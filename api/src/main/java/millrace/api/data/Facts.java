package millrace.api.data;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Named texts, stored as a query string. One of several is named {@code kind:which}. */
public final class Facts {
    private final Map<String, String> all = new TreeMap<>();

    public static Facts parse(String stored) {
        Facts facts = new Facts();
        for (String fact : stored.isEmpty() ? new String[0] : stored.split("&")) {
            String[] pair = fact.split("=", 2);
            facts.put(URLDecoder.decode(pair[0], UTF_8), pair.length == 2 ? URLDecoder.decode(pair[1], UTF_8) : "");
        }
        return facts;
    }

    public Facts put(String name, Object value) {
        all.put(name, value.toString());
        return this;
    }

    public Facts putList(String name, Collection<String> values) {
        return put(name, values.stream().map(Facts::escape).collect(joining(",")));
    }

    /** Takes the names {@code kind}, {@code size}, {@code scale} and {@code standard}, in a stage and in a topic's shape alike. */
    public Facts putType(Portable type) {
        ValueType values = type.portable();
        return put("kind", values.kind())
                .put("size", values.size())
                .put("scale", values.scale())
                .put("standard", type.standardDeclaration());
    }

    public Facts remove(String name) {
        all.remove(name);
        return this;
    }

    public boolean has(String name) {
        return all.containsKey(name);
    }

    /** Empty if there is none. */
    public String get(String name) {
        return all.getOrDefault(name, "");
    }

    public long number(String name) {
        return Long.parseLong(get(name));
    }

    public boolean flag(String name) {
        return Boolean.parseBoolean(get(name));
    }

    public Portable type() {
        return new Portable(
                new ValueType(ValueType.Kind.valueOf(get("kind")), number("size"), (int) number("scale")),
                get("standard"));
    }

    public List<String> list(String name) {
        return get(name).isEmpty()
                ? List.of()
                : Stream.of(get(name).split(",", -1))
                        .map(value -> URLDecoder.decode(value, UTF_8))
                        .toList();
    }

    /** Those of one kind, by what follows the colon. */
    public Map<String, String> ofKind(String kind) {
        Map<String, String> found = new TreeMap<>();
        all.forEach((name, value) -> {
            if (name.startsWith(kind + ":")) {
                found.put(name.substring(kind.length() + 1), value);
            }
        });
        return found;
    }

    /** Those of one kind that are known by numbers and hold facts themselves, in order. */
    public Map<Integer, Facts> numbered(String kind) {
        Map<Integer, Facts> found = new TreeMap<>();
        ofKind(kind).forEach((number, value) -> found.put(Integer.valueOf(number), parse(value)));
        return found;
    }

    /** Of the facts of one kind that both have, those that differ. */
    public List<String> changedSince(Facts former, String kind) {
        Map<String, String> then = former.ofKind(kind);
        return ofKind(kind).entrySet().stream()
                .filter(fact -> !fact.getValue().equals(then.getOrDefault(fact.getKey(), fact.getValue())))
                .map(Map.Entry::getKey)
                .toList();
    }

    @Override
    public String toString() {
        return all.entrySet().stream()
                .map(fact -> escape(fact.getKey()).replace("%3A", ":") + "=" + escape(fact.getValue()))
                .collect(joining("&"));
    }

    private static String escape(String text) {
        return URLEncoder.encode(text, UTF_8);
    }
}
