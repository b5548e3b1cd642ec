package millrace.mysql.values;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import millrace.api.data.Bytes;
import millrace.sql.Sql;
import org.jspecify.annotations.Nullable;

/**
 * One server's character sets. Java's older ones differ from the server's in a few places each, as its latin1 does at
 * 0x81, so the server is asked what each of their codes stands for.
 */
public final class CodePages {
    private static final int LAST_OF_THE_BASIC_PLANE = 0xFFFF;

    private static final Map<String, CodePage> STANDARD = Map.of(
            "", CodePage.UTF8,
            "utf8mb4", CodePage.UTF8,
            "utf8mb3", new CodePage.Standard(UTF_8, LAST_OF_THE_BASIC_PLANE),
            "utf8", new CodePage.Standard(UTF_8, LAST_OF_THE_BASIC_PLANE),
            "ucs2", new CodePage.Standard(StandardCharsets.UTF_16BE, LAST_OF_THE_BASIC_PLANE),
            "utf16", new CodePage.Standard(StandardCharsets.UTF_16BE, Character.MAX_CODE_POINT),
            "utf16le", new CodePage.Standard(StandardCharsets.UTF_16LE, Character.MAX_CODE_POINT));

    /** The third plane of the Japanese EUC sets is the only place where a code has three bytes. A server may cut a recursion short. */
    private static final String CODES = """
            WITH two (n) AS (SELECT 0 UNION ALL SELECT 1 UNION ALL SELECT 2 UNION ALL SELECT 3),
              byte (b) AS (SELECT p.n * 64 + q.n * 16 + r.n * 4 + s.n FROM two p, two q, two r, two s),
              width AS (SELECT maxlen FROM information_schema.character_sets WHERE character_set_name = '%1$s'),
              code (c) AS (SELECT b FROM byte
                UNION ALL SELECT h.b * 256 + l.b FROM byte h, byte l, width WHERE h.b > 127 AND maxlen > 1
                UNION ALL SELECT 0x8F0000 + h.b * 256 + l.b FROM byte h, byte l, width WHERE h.b > 127 AND l.b > 127 AND maxlen > 2)
            SELECT c, CONVERT(CONVERT(char(c) USING %1$s) USING utf8mb4) FROM code
            """;

    private final Map<String, CodePage> known = new ConcurrentHashMap<>(STANDARD);

    /** The name is the server's own, from its catalog. */
    public CodePage of(Connection connection, String name) throws SQLException {
        CodePage page = known.get(name);
        if (page == null) {
            page = switch (name) {
                case "utf32" -> new CodePage.Standard(Charset.forName("UTF-32BE"), Character.MAX_CODE_POINT);
                case "gb18030" -> new CodePage.Standard(Charset.forName("GB18030"), Character.MAX_CODE_POINT);
                default -> ask(connection, name);
            };
            known.put(name, page);
        }
        return page;
    }

    private static CodePage ask(Connection connection, String name) throws SQLException {
        Asked page = new Asked();
        Sql.each(connection, CODES.formatted(name), row -> {
            String text = row.getString(2);
            int code = row.getInt(1);
            // A code with no character comes back as NULL or a question mark, and two codes as two characters.
            if (text != null && text.length() == 1 && (code == '?' || !text.equals("?"))) {
                page.add(code, text.charAt(0));
            }
        });
        return page;
    }

    private static final class Asked implements CodePage {
        private static final int LONGEST_CODE = 3;

        /** Each is one more than the character, and 0 where there is none. */
        private final int[] singles = new int[256];

        private final Map<Integer, Character> longer = new HashMap<>();
        private final BitSet characters = new BitSet();
        private final Map<Character, Integer> codes = new HashMap<>();

        void add(int code, char character) {
            if (code < singles.length) {
                singles[code] = character + 1;
            } else {
                longer.put(code, character);
            }
            characters.set(character);
            codes.merge(character, code, Math::min);
        }

        @Override
        public @Nullable String decode(byte[] bytes, int at, int length) {
            char[] text = new char[length];
            int size = 0;
            for (int next = at; next < at + length; ) {
                int code = bytes[next++] & 0xFF;
                Character character = singles[code] == 0 ? null : (char) (singles[code] - 1);
                for (int width = 1; character == null; width++) {
                    if (width == LONGEST_CODE || next == at + length) {
                        return null;
                    }
                    code = code << Byte.SIZE | (bytes[next++] & 0xFF);
                    character = longer.get(code);
                }
                text[size++] = character;
            }
            return new String(text, 0, size);
        }

        @Override
        public boolean holds(String text) {
            return text.chars().allMatch(characters::get);
        }

        @Override
        public byte[] encode(String text) {
            Bytes bytes = new Bytes(text.length());
            text.chars()
                    .map(character -> requireNonNull(codes.get((char) character)))
                    .forEach(code -> {
                        for (int shift = (LONGEST_CODE - 1) * Byte.SIZE; shift >= 0; shift -= Byte.SIZE) {
                            if (shift == 0 || code >> shift != 0) {
                                bytes.writeByte(code >> shift);
                            }
                        }
                    });
            return bytes.toArray();
        }
    }
}
