package millrace.app.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import millrace.api.data.Column;
import millrace.api.data.Irregular;
import millrace.api.data.Portable;
import millrace.api.data.ValueType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CelExpressionTest {
    private static final List<Column> COLUMNS = List.of(
            column("id", ValueType.integer(32)),
            column("price", ValueType.decimal(30, 2)),
            column("type", ValueType.TEXT),
            column("missing", ValueType.integer(32)),
            column("flag", ValueType.of(ValueType.Kind.BOOLEAN)),
            column("day", ValueType.of(ValueType.Kind.DATE)),
            column("never", ValueType.of(ValueType.Kind.DATE)),
            column("odd name", ValueType.TEXT));
    private static final List<Object> ROW = Arrays.asList(
            7,
            new BigDecimal("12345678901234567890.10"),
            "bolt",
            null,
            null,
            LocalDate.of(2024, 2, 29),
            new Irregular("infinity"),
            "x");

    private static Column column(String name, ValueType type) {
        return new Column(name, new Portable(type), true, false);
    }

    private static Object evaluate(String text) {
        return new CelExpression(text).bind(COLUMNS).evaluate(ROW::get);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            type.upperAscii() + '-' + string(id); BOLT-7
            price * 3 + 0.1; 37037036703703703670.40
            round(decimal(id) / 3, 2); 2.33
            price - price == 0 && price > 1.5 && 1 != price; true
            missing > 1; null
            missing > 1 || id == 7; true
            missing != 1; true
            missing == null ? 0 : missing; 0
            flag && id == 7; null
            day.getFullYear(); 2024
            day + duration('1h'); 2024-02-29T01:00Z
            """)
    void itIsExactAndNullGivesNull(String text, String value) {
        assertThat(String.valueOf(evaluate(text))).isEqualTo(value);
    }

    @ParameterizedTest
    @CsvSource({"id / 0 + missing, zero", "never > day && flag, infinity", "price / 0, zero", "id + type, overload"})
    void aFailureIsNotTakenForNull(String text, String words) {
        assertThatThrownBy(() -> evaluate(text))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(words);
    }

    @Test
    void itNamesOnlyTheColumnsThatItReads() {
        assertThat(new CelExpression("type == 'price' && id > 1").bind(COLUMNS).inputs())
                .containsExactly(0, 2);
    }

    @Test
    void damagedExpressionsAreRefusedOrHaveValues() {
        Random random = new Random(3);
        String sound = "price * id > 1.5 ? type + 'x' : string(day)";
        int refused = 0;
        for (int round = 0; round < 60; round++) {
            int cut = random.nextInt(sound.length());
            try {
                evaluate(sound.substring(0, cut) + (char) (' ' + random.nextInt(95)) + sound.substring(cut + 1));
            } catch (IllegalArgumentException e) {
                assertThat(e).message().isNotBlank();
                refused++;
            }
        }
        assertThat(refused).isBetween(1, 59);
    }
}
