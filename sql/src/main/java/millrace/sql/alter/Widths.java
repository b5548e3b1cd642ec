package millrace.sql.alter;

import static java.util.Objects.requireNonNullElse;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the declarations of two columns prove of the values that they hold. */
final class Widths {
    private static final Pattern WHOLE = Pattern.compile("(?i)(tiny|small|medium|big)?int(eger)?\\b");
    private static final Pattern DECIMAL = Pattern.compile("(?i)(?:numeric|decimal)(?:\\((\\d+), ?(\\d+)\\))?$");
    private static final Pattern TEXT =
            Pattern.compile("(?i)(?:varchar|character varying|text\\b|longtext)(?:\\((\\d+)\\))?");
    private static final List<String> WHOLE_SIZES = Arrays.asList("tiny", "small", "medium", "", "big");
    private static final int UNLIMITED = 1 << 20;
    private static final int LONG_DIGITS = 19;

    private Widths() {}

    static boolean isWhole(String declaration) {
        return WHOLE.matcher(declaration).lookingAt();
    }

    /** Whether the second is larger, and would round or cut no value of the first. A server refuses a number that overflows. */
    static boolean widens(String from, String to) {
        Matcher was = TEXT.matcher(from);
        Matcher now = TEXT.matcher(to);
        if (was.lookingAt() && now.lookingAt()) {
            return number(now, 1) >= number(was, 1);
        }
        if (isWhole(from) && isWhole(to)) {
            return rank(to) >= rank(from);
        }
        was = DECIMAL.matcher(isWhole(from) ? "decimal(" + LONG_DIGITS + ",0)" : from);
        now = DECIMAL.matcher(to);
        return was.matches()
                && now.matches()
                && (now.group(1) == null || (number(now, 2) >= number(was, 2) && number(now, 1) >= number(was, 1)));
    }

    private static int rank(String whole) {
        return WHOLE.matcher(whole)
                .results()
                .findFirst()
                .map(found -> WHOLE_SIZES.indexOf(
                        requireNonNullElse(found.group(1), "").toLowerCase(Locale.ROOT)))
                .orElseThrow();
    }

    private static int number(Matcher parts, int group) {
        return parts.group(group) == null ? UNLIMITED : Integer.parseInt(parts.group(group));
    }
}
