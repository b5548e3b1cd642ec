package millrace.postgres.values;

import java.util.Set;
import java.util.UUID;
import java.util.function.BiConsumer;
import millrace.api.data.Bytes;
import millrace.api.data.ValueType;
import millrace.sql.values.Holder;
import millrace.sql.values.Texts;

/**
 * How a PostgreSQL column takes the values of another engine.
 *
 * @param writer writes what the holder gives, in the binary form of the column's base type or else of {@code text}
 * @param asText whether the server has to read it from that text
 */
public record Receiver(Holder holder, BiConsumer<Bytes, Object> writer, boolean asText) {
    private static final int FIRST_YEAR = -4712;
    private static final int LAST_YEAR = 294_276;

    public static Receiver of(PostgresType type) {
        if (type.base().kind() == 'e') {
            Set<String> labels = type.base().labelTexts();
            return new Receiver(Holder.of(ValueType.TEXT).where(labels::contains), Texts::write, true);
        }
        TypeTable.Entry entry = TypeTable.findToWrite(type.base());
        BiConsumer<Bytes, Object> writer = entry == null ? null : entry.writer();
        // An interval with fields, such as `interval day`, drops the smaller ones.
        if (entry == null
                || writer == null
                || type.baseDeclaration().startsWith("interval ")
                || type.base().catalogName().equals("name")) {
            return ofAnyText();
        }
        ValueType held = entry.portable().apply(type.baseModifier());
        Holder plain = Holder.of(held);
        Holder holder = switch (held.kind()) {
            case TEXT, JSON ->
                type.base().catalogName().equals("bpchar") ? padded(withoutNul(plain), held.size()) : withoutNul(plain);
            // A limit on digits admits NaN, and no infinity.
            case DECIMAL ->
                held.size() == 0
                        ? plain
                        : plain.where(value -> !(value instanceof Double special && special.isInfinite()));
            case DATE, TIMESTAMP, INSTANT ->
                plain.inYears(FIRST_YEAR, LAST_YEAR).or(value -> Infinities.isTime(value) ? value : null);
            case DURATION -> plain.or(value -> Interval.parse(value, held.scale()));
            case BOOLEAN, INTEGER, FLOAT, DOUBLE, BINARY, TIME, UUID -> plain;
        };
        return new Receiver(holder, Infinities.writer(held.kind(), writer), false);
    }

    /** Leaves all judging to the server. */
    public static Receiver ofAnyText() {
        return new Receiver(withoutNul(Holder.of(ValueType.TEXT)), Texts::write, true);
    }

    /** The same, but a {@code char(n)} takes a text that has its padding already. */
    public static Receiver ofPadded(PostgresType type) {
        Receiver plain = of(type);
        long width = type.portable().size();
        Holder bare = value -> value instanceof String text && text.codePointCount(0, text.length()) == width
                ? Texts.unpadded(text)
                : value;
        return type.base().catalogName().equals("bpchar")
                ? new Receiver(bare.then(plain.holder), plain.writer, plain.asText)
                : plain;
    }

    private static Holder withoutNul(Holder texts) {
        return texts.where(text -> ((String) text).indexOf(0) < 0);
    }

    /** Rows of a table with no key are compared as they print, padding and all. */
    private static Holder padded(Holder texts, long width) {
        return texts.unpadded().then(value -> {
            String text = (String) value;
            return text + " ".repeat((int) Math.max(0, width - text.codePointCount(0, text.length())));
        });
    }
}
