package millrace.kafka.source.envelope;

import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import millrace.api.data.Portable;
import millrace.api.data.ValueType;
import millrace.api.data.ValueType.Kind;
import millrace.kafka.Marks;

/** What Millrace adds to a field's schema, so that a copy gets the type that the source has. */
final class OwnParameters {
    private static final Pattern TYPE = Pattern.compile("([A-Z]+),(\\d{1,12}),(\\d{1,4})");

    /** A declaration goes into SQL, so it may be nothing but one of PostgreSQL's ways to name a type. */
    private static final Pattern STANDARD = Pattern.compile(
            "postgresql:([a-z][a-z0-9_]*|\"(char|bit)\")"
                    + "( (varying|precision|with|without|time|zone|year|month|day|hour|minute|second|to)|\\(\\d{1,8}(,-?\\d{1,4})?\\)){0,5}(\\[])?");

    private static final Set<Kind> TIMES = Set.of(Kind.TIME, Kind.DURATION);
    private static final int MOST_SECOND_DIGITS = 9;

    private OwnParameters() {}

    static boolean areIn(Schema schema) {
        return !schema.parameter(Marks.TYPE).isEmpty();
    }

    static FieldType refine(FieldType plain, Schema schema) {
        if (!areIn(schema)) {
            return plain;
        }
        Kind carried = plain.type().portable().kind();
        Matcher parts = TYPE.matcher(schema.parameter(Marks.TYPE));
        Kind kind = !parts.matches()
                ? null
                : (TIMES.contains(carried) ? TIMES : Set.of(carried))
                        .stream()
                                .filter(each -> each.name().equals(parts.group(1)))
                                .findAny()
                                .orElse(null);
        String standard = schema.parameter(Marks.STANDARD);
        if (kind == null
                || (kind != Kind.DECIMAL && Integer.parseInt(parts.group(3)) > MOST_SECOND_DIGITS)
                || !(standard.isEmpty() || STANDARD.matcher(standard).matches())) {
            throw Unreadable.malformed(
                    "its parameters millrace.type and millrace.standard name no type that it can have");
        }
        return new FieldType(
                new Portable(
                        new ValueType(kind, Long.parseLong(parts.group(2)), Integer.parseInt(parts.group(3))),
                        standard),
                plain.reader());
    }
}
