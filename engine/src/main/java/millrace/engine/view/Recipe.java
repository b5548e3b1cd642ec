package millrace.engine.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * What a copy's rows were made by, as it is stored in front of its table's shape. Scripts are no part of it.
 *
 * @param where empty if there is none
 * @param hidden the source's columns that the copy lacks: those that are excluded, and those whose names a computed one takes
 * @param computed each one's type and expression, by its name
 */
record Recipe(String where, Set<String> hidden, Map<String, String> computed) {
    static final Recipe NONE = new Recipe("", Set.of(), Map.of());

    private static final String MARK = "view ";

    static Recipe in(String shape) {
        if (!shape.startsWith(MARK)) {
            return NONE;
        }
        String[] parts = shape.split(" ", 3)[1].split("&");
        Set<String> hidden = new HashSet<>();
        Map<String, String> computed = new HashMap<>();
        for (int place = 1; place < parts.length; place++) {
            String[] pair = parts[place].split("=", -1);
            if (pair.length == 1) {
                hidden.add(URLDecoder.decode(pair[0], UTF_8));
            } else {
                computed.put(URLDecoder.decode(pair[0], UTF_8), URLDecoder.decode(pair[1], UTF_8));
            }
        }
        return new Recipe(URLDecoder.decode(parts[0].substring(1), UTF_8), hidden, computed);
    }

    /** The source's own part of a stored shape. */
    static String originIn(String shape) {
        return shape.startsWith(MARK) ? shape.split(" ", 3)[2] : shape;
    }

    String shape(String ofOrigin) {
        if (equals(NONE)) {
            return ofOrigin;
        }
        StringJoiner parts = new StringJoiner("&", MARK + "?", " " + ofOrigin).add(URLEncoder.encode(where, UTF_8));
        new TreeSet<>(hidden).forEach(column -> parts.add(URLEncoder.encode(column, UTF_8)));
        new TreeMap<>(computed)
                .forEach((column, formula) ->
                        parts.add(URLEncoder.encode(column, UTF_8) + "=" + URLEncoder.encode(formula, UTF_8)));
        return parts.toString();
    }
}
