package millrace.app.file;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;

/**
 * A value in the replication file, read as the kind that its key needs. Every complaint names its line.
 *
 * @param label what messages call it
 */
record Entry(String file, String label, Node node, Variables variables) {
    /** In the syntax that Java and JSON Schema share. */
    static final String DURATION =
            "([0-9][0-9_,]*) *(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?)";

    /** A comma has to stand before three digits, since it could otherwise be a decimal sign. */
    private static final Pattern WHOLE =
            Pattern.compile("\\+?(?:[0-9]++(?:_[0-9]++)*+|[1-9][0-9]{0,2}+(?:[,\\h][0-9]{3})++)");

    private static final int LONGEST_DURATION = 9_999_999;

    String where() {
        return file + ", line " + (node.getStartMark().map(Mark::getLine).orElse(0) + 1);
    }

    WrongInputException wrong(String problem) {
        return new WrongInputException(where() + ": " + problem);
    }

    boolean isEmpty() {
        return node instanceof ScalarNode scalar
                && scalar.isPlain()
                && Set.of("", "~", "null").contains(scalar.getValue());
    }

    boolean isMap() {
        return node instanceof MappingNode;
    }

    /** Whether YAML has taken a leading {@code !word} of it for a tag. */
    boolean isTagged() {
        return !node.getTag().getValue().startsWith(Tag.PREFIX);
    }

    /** A map whose keys are the user's own, each given once, in order. */
    <T> Map<String, T> byKey(Function<Entry, T> reader) {
        Map<String, T> values = new LinkedHashMap<>();
        for (Map.Entry<Entry, Entry> pair : pairs()) {
            if (values.put(pair.getKey().text(), reader.apply(pair.getValue())) != null
                    || pair.getValue().text().isEmpty()) {
                throw pair.getKey().wrong("`" + pair.getKey().text() + "` needs exactly one value in " + label);
            }
        }
        return values;
    }

    boolean isList() {
        return node instanceof SequenceNode;
    }

    /** A number and a unit, as in 7d. */
    Duration duration() {
        Matcher parts = Pattern.compile(DURATION, Pattern.CASE_INSENSITIVE).matcher(text());
        if (!parts.matches()) {
            throw wrong(label + " is a whole number and one of s, m, h and d, as in 7d");
        }
        String unit = normal(parts.group(2)).substring(0, 1);
        return Duration.parse(
                (unit.equals("d") ? "P" : "PT") + number(parts.group(1), label, 0, LONGEST_DURATION) + unit);
    }

    String text() {
        if (!(node instanceof ScalarNode scalar) || isEmpty()) {
            throw wrong(label + " needs one value");
        }
        return variables.expand(scalar.getValue(), this).strip();
    }

    /** How a file spells them. */
    static List<String> namesOf(Class<? extends Enum<?>> choices) {
        return Arrays.stream(choices.getEnumConstants())
                .map(choice -> normal(choice.name()))
                .toList();
    }

    <E extends Enum<E>> E choice(Class<E> choices) {
        List<String> names = namesOf(choices);
        int chosen = names.indexOf(normal(text()));
        if (chosen < 0) {
            throw wrong(label + " is one of " + String.join(", ", names));
        }
        return choices.getEnumConstants()[chosen];
    }

    boolean flag() {
        return switch (normal(text())) {
            case "true", "yes", "on" -> true;
            case "false", "no", "off" -> false;
            default -> throw wrong(label + " is true or false");
        };
    }

    int number(int least, int most) {
        return number(text(), label, least, most);
    }

    /** Reads a part of the value, which messages call {@code what}. */
    int number(String spelled, String what, int least, int most) {
        String digits = WHOLE.matcher(spelled).matches() ? spelled.replaceAll("[^0-9]", "") : "";
        if (!digits.matches("[0-9]{1,9}") || Integer.parseInt(digits) < least || Integer.parseInt(digits) > most) {
            throw wrong(what + " is a whole number from " + least + " to " + most);
        }
        return Integer.parseInt(digits);
    }

    /** The items of a list, or the value itself if it is no list. */
    List<Entry> items() {
        return node instanceof SequenceNode list
                ? list.getValue().stream().map(item -> child(label, item)).toList()
                : List.of(this);
    }

    /** The keys and values of a map whose keys are the user's own. */
    List<Map.Entry<Entry, Entry>> pairs() {
        if (!(node instanceof MappingNode map)) {
            throw wrong(label + " needs lines of the form `key: value`, with a space after the colon");
        }
        List<Map.Entry<Entry, Entry>> pairs = new ArrayList<>();
        for (NodeTuple tuple : map.getValue()) {
            Entry key = child("a key", tuple.getKeyNode());
            pairs.add(Map.entry(key, child("`" + key.text() + "`", tuple.getValueNode())));
        }
        return pairs;
    }

    /** A map with some of these keys, each at most once, in any letter case. */
    Section section(List<Key<?>> keys) {
        List<String> known = keys.stream().map(Key::name).toList();
        Map<String, Entry> values = new HashMap<>();
        for (Map.Entry<Entry, Entry> pair : pairs()) {
            String key = normal(pair.getKey().text());
            if (!known.contains(key)) {
                String shown = key.substring(0, Math.min(key.length(), 60)).split(":", 2)[0];
                String nearest = Collections.min(
                        known,
                        Comparator.comparing(candidate ->
                                LevenshteinDistance.getDefaultInstance().apply(shown, candidate)));
                throw pair.getKey()
                        .wrong("unknown key `" + shown + "`. The nearest is `" + nearest + "`; here there are "
                                + String.join(", ", known));
            }
            if (values.put(key, pair.getValue()) != null) {
                throw pair.getKey().wrong("`" + key + "` is given twice; keep one");
            }
        }
        return new Section(values);
    }

    private Entry child(String childLabel, Node child) {
        return new Entry(file, childLabel, child, variables);
    }

    private static String normal(String word) {
        return word.toLowerCase(Locale.ROOT).replace('_', '-').replace(' ', '-');
    }
}
