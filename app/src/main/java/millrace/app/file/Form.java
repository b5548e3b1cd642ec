package millrace.app.file;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** A kind of value in the replication file: how it is read, and the JSON Schema of its usual spelling. */
record Form<T>(Function<Entry, T> reader, Map<String, Object> schema) {
    /** Any value may come from a variable. */
    private static final Map<String, Object> VARIABLE = Map.of("type", "string", "pattern", "\\$\\{");

    static final Form<Entry> NOTHING = new Form<>(Function.identity(), Map.of("type", "null"));
    static final Form<String> TEXT = new Form<>(Entry::text, Map.of("type", List.of("string", "number", "boolean")));
    static final Form<Boolean> FLAG = orVariable(Entry::flag, Map.of("type", "boolean"));
    static final Form<Duration> DURATION =
            orVariable(Entry::duration, Map.of("type", "string", "pattern", "^" + Entry.DURATION + "$"));

    static <E extends Enum<E>> Form<E> choice(Class<E> choices) {
        return orVariable(entry -> entry.choice(choices), Map.of("enum", Entry.namesOf(choices)));
    }

    static Form<Integer> number(int least, int most) {
        return orVariable(
                entry -> entry.number(least, most), Map.of("type", "integer", "minimum", least, "maximum", most));
    }

    static Form<Section> section(List<Key<?>> keys) {
        Map<String, Object> properties = new LinkedHashMap<>();
        for (Key<?> key : keys) {
            properties.put(key.name(), with(key.form().schema(), "description", key.meaning()));
        }
        return new Form<>(
                entry -> entry.section(keys),
                Map.of("type", "object", "properties", properties, "additionalProperties", false));
    }

    /** The caller tells them apart. */
    static Form<Entry> anyOf(Form<?>... forms) {
        return new Form<>(
                Function.identity(),
                Map.of("anyOf", Stream.of(forms).map(Form::schema).toList()));
    }

    /** One value stands for a list of one. */
    Form<List<T>> list() {
        return anyOf(this, onlyList()).readBy(onlyList().reader());
    }

    Form<List<T>> onlyList() {
        return new Form<>(
                entry -> entry.items().stream().map(reader).toList(), Map.of("type", "array", "items", schema));
    }

    /** A map whose keys are the user's own. */
    Form<Map<String, T>> byName() {
        return new Form<>(entry -> entry.byKey(reader), Map.of("type", "object", "additionalProperties", schema));
    }

    /** The same spelling, read in another way. */
    <R> Form<R> readBy(Function<Entry, R> other) {
        return new Form<>(other, schema);
    }

    /** For a value whose reader needs more than the value. */
    Form<Entry> unread() {
        return readBy(Function.identity());
    }

    /** For the schema, in which a form that is used in several places stands once. */
    Form<T> named(String name) {
        return new Form<>(reader, Map.of("allOf", List.of(new Definition(name, schema))));
    }

    /** For the schema. The reader has its own words for a missing key. */
    Form<T> requiring(List<Key<?>> keys) {
        return new Form<>(
                reader, with(schema, "required", keys.stream().map(Key::name).toList()));
    }

    /** A part of a schema that others refer to. */
    record Definition(String name, Map<String, Object> schema) {}

    private static <T> Form<T> orVariable(Function<Entry, T> reader, Map<String, Object> schema) {
        return new Form<>(reader, Map.of("anyOf", List.of(schema, new Definition("variable", VARIABLE))));
    }

    private static Map<String, Object> with(Map<String, Object> schema, String keyword, Object value) {
        Map<String, Object> more = new LinkedHashMap<>(schema);
        more.put(keyword, value);
        return more;
    }
}
