package millrace.postgres.values;

import java.util.UUID;
import java.util.function.BiConsumer;
import millrace.api.data.Bytes;
import millrace.api.data.Irregular;
import millrace.api.data.ValueType;

/** The binary forms of the values that are not finite, which come from another PostgreSQL through a stage. */
final class Infinities {
    private static final Irregular LATEST = new Irregular("infinity");
    private static final Irregular EARLIEST = new Irregular("-infinity");

    private Infinities() {}

    static boolean isTime(Object value) {
        return value.equals(LATEST) || value.equals(EARLIEST);
    }

    /** Leaves all other values to the type's own writer. */
    static BiConsumer<Bytes, Object> writer(ValueType.Kind kind, BiConsumer<Bytes, Object> finite) {
        return switch (kind) {
            case DECIMAL, DATE, TIMESTAMP, INSTANT ->
                (out, value) -> {
                    if (value instanceof Double number) {
                        writeNumeric(out, number);
                    } else if (!(value instanceof Irregular)) {
                        finite.accept(out, value);
                    } else if (kind == ValueType.Kind.DATE) {
                        out.writeInt(value.equals(LATEST) ? Integer.MAX_VALUE : Integer.MIN_VALUE);
                    } else {
                        out.writeLong(value.equals(LATEST) ? Long.MAX_VALUE : Long.MIN_VALUE);
                    }
                };
            case BOOLEAN, INTEGER, FLOAT, DOUBLE, TEXT, BINARY, TIME, DURATION, UUID, JSON -> finite;
        };
    }

    /** It has no digits, and says what it is in place of a sign. */
    private static void writeNumeric(Bytes out, Double number) {
        out.writeInt(0);
        out.writeShort(number.isNaN() ? 0xC000 : number > 0 ? 0xD000 : 0xF000);
        out.writeShort(0);
    }
}
