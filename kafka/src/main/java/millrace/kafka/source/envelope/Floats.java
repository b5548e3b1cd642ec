package millrace.kafka.source.envelope;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;

/** Binary fractions as PostgreSQL prints them. A target takes a text for an array or a point only if it prints the same again. */
final class Floats {
    private Floats() {}

    static String print(Number value) {
        double wide = value.doubleValue();
        if (!Double.isFinite(wide) || wide == 0) {
            return value.toString().replace(".0", "");
        }
        // The JDK's own digits are not always the fewest.
        BigDecimal number = new BigDecimal(
                        value instanceof Float narrow
                                ? NumberOutput.toString(narrow, true)
                                : NumberOutput.toString(wide, true))
                .stripTrailingZeros();
        int exponent = number.precision() - number.scale() - 1;
        if (exponent >= -4 && exponent < (value instanceof Float ? 6 : 15)) {
            return number.toPlainString();
        }
        return number.scaleByPowerOfTen(-exponent).toPlainString()
                + (exponent < 0 ? "e-" : "e+")
                + (Math.abs(exponent) < 10 ? "0" : "")
                + Math.abs(exponent);
    }
}
