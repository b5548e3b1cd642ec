package millrace.kafka.source.envelope;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import millrace.api.data.Bytes;
import millrace.api.data.Portable;
import millrace.api.data.Table;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each sample is a field's schema, its value and what that is read as, with ' for JSON's quotes and ~ for Debezium's names. */
class EnvelopeReaderTest {
    private static final String DECIMAL =
            "'type':'bytes','name':'org.apache.kafka.connect.data.Decimal','parameters':{'scale':'2'}";
    private static final String UNSENT = "'__debezium_unavailable_value'";
    private static final String UNSENT_BYTES = "'X19kZWJleml1bV91bmF2YWlsYWJsZV92YWx1ZQ=='";
    private static final String KEY =
            "{'schema':{'type':'struct','fields':[{'field':'c0','type':'int64'}]},'payload':{'c0':1}}";

    static Stream<String> exact() {
        return Stream.of(
                "'type':'int64' | -9223372036854775808 | -9223372036854775808",
                "'type':'float' | 3.4028235E38 | 3.4028235E38",
                "'type':'double' | '-Infinity' | -Infinity",
                "'type':'string' | '\\ud83c\\udf33' | 🌳",
                DECIMAL + " | '/2o=' | -1.50",
                DECIMAL + " | 12345678901234567890.1 | 12345678901234567890.10",
                "'type':'struct','name':'~data.VariableScaleDecimal' | {'scale':-2,'value':'Bw=='} | 700",
                "'type':'string','parameters':{'__debezium.source.column.type':'NUMERIC'} | 'NAN' | NaN",
                "'type':'int64','parameters':{'__debezium.source.column.type':'BIGINT UNSIGNED'} | -1 | 18446744073709551615",
                "'type':'int32','name':'~time.Date' | -1 | 1969-12-31",
                "'type':'int64','name':'~time.NanoTimestamp' | -1 | 1969-12-31T23:59:59.999999999",
                "'type':'int64','name':'~time.MicroTimestamp' | -9223372036832400000 | -infinity",
                "'type':'int64','name':'~time.NanoTime' | 1 | PT0.000000001S",
                "'type':'int64','name':'~time.MicroDuration' | -90000000 | PT-1M-30S",
                "'type':'string','name':'~time.ZonedTimestamp' | '2020-01-01T01:00:00+02:00' | 2019-12-31T23:00Z",
                "'type':'string','name':'~time.ZonedTimestamp' | '2020-02-29T23:59:59.25Z' | 2020-02-29T23:59:59.250Z",
                "'type':'string','name':'~data.Uuid' | '0000000A-0000-0000-0000-000000000001' | 0000000a-0000-0000-0000-000000000001",
                "'type':'string','name':'~time.Interval' | 'P1Y-2M3DT0H0M10S' | 1 year -2 mons +3 days 00:00:10",
                "'type':'bytes','name':'~data.Bits','parameters':{'length':'10'} | 'BQ==' | 0000000101",
                "'type':'struct','name':'~data.geometry.Geometry' | {'wkb':'AQ==','srid':4326} | 0xe610000001",
                "'type':'struct','name':'~data.geometry.Point' | {'x':1.0E15,'y':-0.0,'srid':null} | (1e+15,-0)",
                "'type':'array','items':{'type':'string'} | ['a b',null,'null','c'] | {\"a b\",NULL,\"null\",c}",
                "'type':'map' | {'a':1.10} | {\"a\":1.10}",
                "'type':'string' | " + UNSENT + " | VALUE",
                "'type':'string' | " + UNSENT_BYTES + " | VALUE",
                "'type':'bytes' | " + UNSENT_BYTES + " | VALUE",
                "'type':'map' | {" + UNSENT + ":" + UNSENT + "} | VALUE",
                "'type':'array','items':{'type':'bytes'} | [" + UNSENT_BYTES + "] | VALUE");
    }

    static Stream<String> refused() {
        return Stream.of(
                "'type':'int32' | 1.5 | a whole number",
                "'type':'string' | '\\ud83c' | half of a character",
                "'type':'int64','name':'~time.MicroDuration' | 2629800000000 | months of an average length",
                "'type':'int64','name':'~time.PicoTime' | 1 | is not known",
                "'type':'double','parameters':{'__debezium.source.column.type':'NUMERIC'} | 1.5 | rounded to a double",
                "'type':'bytes','name':'~data.Bits','parameters':{'length':'2147483647'} | 'BQ==' | zeros in front",
                "'type':'struct','name':'~data.VariableScaleDecimal' | {'scale':2000000000,'value':'Bw=='} | has the scale",
                "'type':'string','parameters':{'millrace.type':'TEXT,0,0','millrace.standard':'postgresql:text, x int'} | '' | name no type");
    }

    @ParameterizedTest
    @MethodSource("exact")
    void aValueIsReadExactly(String sample) {
        assertThat(Table.show(read(sample).after()[0])).isEqualTo(part(sample, 2));
    }

    @ParameterizedTest
    @MethodSource("refused")
    void whatCannotBeReadExactlyIsRefused(String sample) {
        assertThatThrownBy(() -> read(sample))
                .isInstanceOf(Unreadable.class)
                .hasMessageContainingAll("in the column c0", part(sample, 2));
    }

    @Test
    void aSchemaIsReadOnceAndMayComeLast() {
        EnvelopeReader reader = new EnvelopeReader("");
        List<String> one = List.of("'type':'int64' | 1");
        Layout first = reader.read(json(KEY), record(one)).layout();

        assertThat(reader.read(json(KEY), record(List.of("'type':'int64' | 2"))).layout())
                .isSameAs(first);
        assertThat(reader.read(null, json("{ 'payload': " + payload(one) + ", 'schema': " + schema(one) + " }"))
                        .after())
                .containsExactly(1L);
        assertThat(reader.read(json(KEY), json("{'schema':null,'payload':null}"))
                        .kind())
                .isEqualTo(Envelope.Kind.TOMBSTONE);
    }

    /** The reader is kept, so that a damaged record also meets the schema of a sound one. */
    @Test
    void aDamagedRecordIsReadOrRefusedAndHarmsNoOther() {
        Random random = new Random(Long.getLong("seed", 1));
        List<String> samples = exact().toList();
        EnvelopeReader reader = new EnvelopeReader("postgresql");
        int refused = 0;
        for (int round = 0; round < Integer.getInteger("rounds", 3000); round++) {
            byte[] sound = record(List.of(samples.get(0), samples.get(random.nextInt(samples.size()))));
            Object[] expected = new EnvelopeReader("").read(json(KEY), sound).after();
            assertThat(reader.read(json(KEY), sound).after()).isEqualTo(expected);
            boolean inKey = random.nextInt(8) == 0;
            byte[] value = inKey ? random.nextBoolean() ? null : sound : damage(sound, random);
            try {
                if (value != null) {
                    EnvelopeReader.isOfNoTable(value);
                    EnvelopeReader.connectorOf(value);
                }
                Object[] row = reader.read(inKey ? damage(json(KEY), random) : json(KEY), value)
                        .after();
                Stream.of(row == null ? new Object[0] : row)
                        .filter(cell -> cell != Envelope.Unsent.VALUE)
                        .forEach(cell -> Portable.write(new Bytes(0), cell));
            } catch (Unreadable e) {
                refused++;
            }
        }
        assertThat(refused).isPositive();
    }

    private static byte[] damage(byte[] sound, Random random) {
        byte[] likely = "{}[]\",:-0919e.n\\".getBytes(UTF_8);
        byte[] damaged = sound.clone();
        for (int blows = random.nextInt(1, 3); blows > 0 && damaged.length > 0; blows--) {
            int at = random.nextInt(damaged.length);
            int from = random.nextInt(damaged.length);
            switch (random.nextInt(8)) {
                case 0 -> damaged = Arrays.copyOf(damaged, at);
                case 1 -> damaged[at] = (byte) random.nextInt();
                case 2 ->
                    System.arraycopy(damaged, from, damaged, at, Math.min(9, damaged.length - Math.max(at, from)));
                default -> damaged[at] = likely[random.nextInt(likely.length)];
            }
        }
        return damaged;
    }

    private static Envelope read(String sample) {
        return new EnvelopeReader("").read(null, record(List.of(sample)));
    }

    private static byte[] record(List<String> samples) {
        return json("{'schema':" + schema(samples) + ",'payload':" + payload(samples) + "}");
    }

    private static String schema(List<String> samples) {
        return IntStream.range(0, samples.size())
                .mapToObj(place -> "{'field':'c" + place + "'," + part(samples.get(place), 0) + "}")
                .collect(joining(
                        ",",
                        "{'fields':[{'field':'op'},{'field':'source','name':'~connector.postgresql.Source'},{'field':'after','fields':[",
                        "]}]}"));
    }

    private static String payload(List<String> samples) {
        return IntStream.range(0, samples.size())
                .mapToObj(place -> "'c" + place + "':" + part(samples.get(place), 1))
                .collect(joining(",", "{'op':'c','source':{'table':'t'},'ts_ms':1,'after':{", "}}"));
    }

    private static String part(String sample, int place) {
        return sample.split(" \\| ")[place];
    }

    private static byte[] json(String text) {
        return text.replace('\'', '"').replace("~", "io.debezium.").getBytes(UTF_8);
    }
}
