package millrace.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Types;
import java.util.List;
import millrace.api.data.ValueType;
import org.junit.jupiter.api.Test;

class JdbcTypesTest {
    @Test
    void aDecimalStandsInForBigintIfItHasTheDigits() {
        JdbcTypes wide = withNumbersOf(38);
        assertThat(wide.declare(ValueType.integer(Long.SIZE), false)).isEqualTo("NUMBER(19,0)");
        assertThat(wide.hasLongIntegers()).isTrue();
        assertThat(withNumbersOf(18).hasLongIntegers()).isFalse();
    }

    private static JdbcTypes withNumbersOf(int digits) {
        return new JdbcTypes(
                List.of(
                        new JdbcTypes.Offered(new JdbcType(Types.NUMERIC, "NUMBER", digits, digits), true),
                        new JdbcTypes.Offered(new JdbcType(Types.VARCHAR, "VARCHAR2", 4000, 0), true)),
                JdbcTimes.STANDARD);
    }
}
