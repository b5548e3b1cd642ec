package millrace.app.script;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The names and texts in a script's class files. A jar with its libraries takes seconds to read, so that waits for a question. */
final class ConstantPools {
    private final Supplier<List<String>> reader;
    private @Nullable List<String> classFiles;

    /** The reader gives each class file {@link #asText}. */
    ConstantPools(Supplier<List<String>> reader) {
        this.reader = reader;
    }

    /** One character for each byte. */
    static String asText(byte[] bytes) {
        return new String(bytes, ISO_8859_1);
    }

    /** An entry is the tag of a text, its length in two bytes, and the text. */
    synchronized boolean hold(String word) {
        if (classFiles == null) {
            classFiles = reader.get();
        }
        String encoded = asText(word.getBytes(UTF_8));
        String entry = "\1\0" + (char) encoded.length() + encoded;
        return classFiles.stream().anyMatch(classFile -> classFile.contains(entry));
    }
}
