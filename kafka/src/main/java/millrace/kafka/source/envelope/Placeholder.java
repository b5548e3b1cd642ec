package millrace.kafka.source.envelope;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import millrace.kafka.Marks;
import org.jspecify.annotations.Nullable;

/** The forms in which Debezium puts its marker in place of a value that the source's log left out. */
final class Placeholder {
    private static final byte[] BYTES = Marks.UNSENT.getBytes(UTF_8);

    /** Binary columns in base64 may have it encoded, and an hstore has it as its one key and value. */
    private static final Set<String> TEXTS = Set.of(
            Marks.UNSENT,
            Base64.getEncoder().encodeToString(BYTES),
            "{\"" + Marks.UNSENT + "\":\"" + Marks.UNSENT + "\"}");

    private static final UUID AS_UUID = UUID.nameUUIDFromBytes(BYTES);
    private static final List<Long> AS_NUMBERS =
            IntStream.range(0, BYTES.length).mapToObj(at -> (long) BYTES[at]).toList();

    private Placeholder() {}

    static Object or(String text) {
        boolean may = text.length() >= Marks.UNSENT.length()
                && text.length() < 3 * Marks.UNSENT.length()
                && "_X{".indexOf(text.charAt(0)) >= 0;
        return may && TEXTS.contains(text) ? Envelope.Unsent.VALUE : text;
    }

    static Object or(byte[] bytes) {
        return Arrays.equals(bytes, BYTES) ? Envelope.Unsent.VALUE : bytes;
    }

    /** An array has it as its one element, or has one number for each of its bytes. */
    static boolean isArray(List<@Nullable Object> elements, List<Long> numbers) {
        return numbers.equals(AS_NUMBERS)
                || (elements.size() == 1 && (elements.contains(Envelope.Unsent.VALUE) || elements.contains(AS_UUID)));
    }
}
