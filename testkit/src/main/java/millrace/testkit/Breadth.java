package millrace.testkit;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.condition.EnabledIf;

/** Slow tests, and the rarer routes of the others, take minutes more, and run only when they are asked for. */
public final class Breadth {
    /** A pattern in {@code -Dcases} picks among all routes. */
    public static final boolean ALL_ROUTES = isAll() || System.getProperty("cases") != null;

    /** A test, or a class of them, that runs only under {@code -Dall}. */
    @Target({ElementType.TYPE, ElementType.METHOD})
    @Retention(RetentionPolicy.RUNTIME)
    @EnabledIf(value = "millrace.testkit.Breadth#isAll", disabledReason = "runs only under -Dall")
    public @interface OnlyWithAll {}

    private Breadth() {}

    /** Maven gives a bare {@code -Dall} the value true, and a JVM gives it none. */
    static boolean isAll() {
        return !System.getProperty("all", "false").equals("false");
    }
}
