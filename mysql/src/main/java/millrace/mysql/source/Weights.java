package millrace.mysql.source;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import millrace.sql.SourceLink;
import millrace.sql.Sql;

/** Gives one text for all that a collation takes for equal: the server's weight of each character, which it is asked for once. */
final class Weights implements UnaryOperator<String> {
    private final SourceLink server;
    private final String collation;
    private final Map<Integer, String> known = new ConcurrentHashMap<>();
    private final boolean pads;

    Weights(SourceLink server, String collation) {
        this.server = server;
        this.collation = collation;
        this.pads = server.get(
                "read a collation",
                connection -> Sql.holds(connection, "SELECT " + collated() + " = " + collated(), "a", "a "));
    }

    @Override
    public String apply(String text) {
        int end = text.length();
        while (pads && end > 0 && text.charAt(end - 1) == ' ') {
            end--;
        }
        StringBuilder weights = new StringBuilder();
        text.substring(0, end)
                .codePoints()
                .forEach(character -> weights.append(known.computeIfAbsent(character, this::ask)));
        return weights.toString();
    }

    private String ask(int character) {
        return server.get(
                "read a collation",
                connection -> Sql.one(
                        connection,
                        "SELECT hex(weight_string(" + collated() + "))",
                        row -> row.getString(1),
                        Character.toString(character)));
    }

    private String collated() {
        return "CONVERT(? USING " + collation.split("_", 2)[0] + ") COLLATE " + collation;
    }
}
