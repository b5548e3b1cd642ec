package millrace.api.sync;

import java.math.BigInteger;
import millrace.api.data.Table;

/** A column that gives new rows the numbers {@code next}, {@code next + step} and so on. */
public record Numbering(Table table, int column, long next, long step, Respacing respacing) {
    /** Spells the statements that make it give other numbers. */
    @FunctionalInterface
    public interface Respacing {
        String statements(long next, long step);
    }

    /** Whether the two will give one number, sooner or later. */
    public boolean meets(Numbering other) {
        return BigInteger.valueOf(next)
                        .subtract(BigInteger.valueOf(other.next))
                        .mod(BigInteger.valueOf(step).gcd(BigInteger.valueOf(other.step)))
                        .signum()
                == 0;
    }
}
