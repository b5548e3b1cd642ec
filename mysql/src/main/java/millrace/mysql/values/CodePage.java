package millrace.mysql.values;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A character set, exactly as one server defines it. */
public interface CodePage {
    CodePage UTF8 = new Standard(UTF_8, Character.MAX_CODE_POINT);

    /** Null if some of the bytes stand for no character. */
    @Nullable
    String decode(byte[] bytes, int at, int length);

    boolean holds(String text);

    /** For a text that it holds. */
    byte[] encode(String text);

    /** One that Java defines in the same way. */
    record Standard(Charset charset, int highest) implements CodePage {
        @Override
        public @Nullable String decode(byte[] bytes, int at, int length) {
            String text = new String(bytes, at, length, charset);
            if (text.indexOf('\uFFFD') < 0) {
                return text;
            }
            byte[] back = text.getBytes(charset);
            return Arrays.equals(back, 0, back.length, bytes, at, at + length) ? text : null;
        }

        @Override
        public byte[] encode(String text) {
            return text.getBytes(charset);
        }

        @Override
        public boolean holds(String text) {
            return highest == Character.MAX_CODE_POINT || text.codePoints().allMatch(character -> character <= highest);
        }
    }
}
