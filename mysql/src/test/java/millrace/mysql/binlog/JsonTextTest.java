package millrace.mysql.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.HexFormat;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import millrace.api.data.Bytes;
import org.junit.jupiter.api.Test;

class JsonTextTest {
    /** What MySQL 9.6 logged, and what it printed. The long ones are in the layout for more than 64 KiB. */
    private static final Map<String, String> DOCUMENTS = new TreeMap<>(Map.of(
            "020c005a00082800060700072c0007300005fdff0934000a3c000b44000b4c000f5400040100040000005ed0b27011010090eefeff"
                    + "00f2052a01000000ffffffffffffffff000000000000f83f9c7500883ce4377ef60403027ecd",
            "[3000000000, 7, 70000, -70000, -3, 5000000000, 18446744073709551615, 1.5, 1e300, -1.50, true, null]",
            "0005006700270000002700010028000100290002002b000400002f000f3f000f49000f53000f5d00647461746c6f6e67010010000b"
                    + "0001000f0c00620f0200ff0a080000000000baa5190b08e05ef87cefffffff0c08010000fb7efff37e0b080000000060340000",
            "{\"\": {\"b\": \"base64:type15:AP8=\"}, \"d\": \"2020-02-29\", \"t\": \"-01:02:03.500000\","
                    + " \"at\": \"9999-12-31 23:59:59.000001\", \"long\": \"838:00:00.000000\"}",
            "0204002d000c1000021700001b00021f0006c3a9220a017f000004000000040001000e0002070001000700040200",
            "[\"é\\\"\\n\\u0001\177\", [], {}, [[false]]]",
            "03040000008f11010008005ed0b2077011010004010000000c1c000000f0a204" + "78".repeat(70_000),
            "[3000000000, 70000, true, \"" + "x".repeat(70_000) + "\"]",
            "0102000000931101001e00000001001f000000010008701101000c200000006b6cf0a204" + "78".repeat(70_000),
            "{\"k\": 70000, \"l\": \"" + "x".repeat(70_000) + "\"}"));

    @Test
    void printsAsTheServerDoes() {
        DOCUMENTS.forEach(
                (hex, text) -> assertThat(print(HexFormat.of().parseHex(hex))).isEqualTo(text));
    }

    @Test
    void anArrayThatHoldsItselfIsRefused() {
        byte[] twice = HexFormat.of().parseHex("0202000a00020000020000" + "00".repeat(100_000));
        assertThatIllegalArgumentException().isThrownBy(() -> print(twice));
    }

    /** The decoder turns these two exceptions into a stop. */
    @Test
    void damageGivesABoundedTextOrIsRefused() {
        Random random = new Random(11);
        int refused = 0;
        for (String hex : DOCUMENTS.keySet()) {
            byte[] whole = HexFormat.of().parseHex(hex, 0, Math.min(hex.length(), 400));
            for (int round = 0; round < 2_000; round++) {
                try {
                    assertThat(print(Damage.of(whole, 0, random)).length()).isLessThan(20 * whole.length);
                } catch (IndexOutOfBoundsException | IllegalArgumentException e) {
                    refused++;
                }
            }
        }
        assertThat(refused).isBetween(1_000, 9_900);
    }

    private static String print(byte[] binary) {
        Bytes out = new Bytes(64);
        JsonText.write(binary, out);
        return new String(out.toArray(), UTF_8);
    }
}
