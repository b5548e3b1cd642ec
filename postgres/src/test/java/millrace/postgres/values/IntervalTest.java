package millrace.postgres.values;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import millrace.testkit.Postgres;
import millrace.testkit.TestDatabase;
import org.junit.jupiter.api.Test;

class IntervalTest {
    private static final String PRINTED = """
            SET IntervalStyle = postgres;
            SELECT months, days, micros, make_interval(months => months, days => days) + micros * interval '1 microsecond'
            FROM generate_series(1, 500) g, LATERAL (SELECT hashint4(g) % 40 * (g % 2) AS months,
              hashint4(g + 1) % 400 * (g % 3) AS days, hashint4(g + 2) * (g % 5 * 125)::bigint AS micros) parts
            """;
    private static final String DAMAGE = "0123456789+-:. adeys\n";

    @Test
    void readsWhatTheServerPrints() {
        try (TestDatabase database = Postgres.NEWEST.target()) {
            List<String> rows = database.sql(PRINTED);
            assertThat(rows).hasSize(500);
            for (String row : rows) {
                String[] parts = row.split("\\|", -1);
                assertThat(Interval.parse(parts[3], 6))
                        .isEqualTo(new Interval(
                                Integer.parseInt(parts[0]),
                                Integer.parseInt(parts[1]),
                                Long.parseLong(parts[2]),
                                parts[3]));
            }
        }
    }

    @Test
    void refusesWhatWouldBeRoundedOrOverflow() {
        assertThat(List.of("", "00:00:01.25", "2147483648 days", "178956971 years", "9999999999:00:00", "1 week"))
                .allSatisfy(text -> assertThat(Interval.parse(text, 1)).isNull());
    }

    @Test
    void readsOrRefusesADamagedText() {
        Random random = new Random(1);
        int refused = 0;
        for (int round = 0; round < 20_000; round++) {
            StringBuilder text = new StringBuilder("-1 years -2 mons +3 days -04:05:06.789");
            for (int edits = random.nextInt(4); edits >= 0; edits--) {
                int at = random.nextInt(text.length());
                String put = String.valueOf(DAMAGE.charAt(random.nextInt(DAMAGE.length())));
                text.replace(at, at + random.nextInt(2), put.repeat(random.nextInt(12)));
            }
            Interval read = Interval.parse(text.toString(), 6);
            if (read == null) {
                refused++;
            } else {
                assertThat(read).hasToString(text.toString());
            }
        }
        assertThat(refused).isBetween(1, 19_999);
    }
}
