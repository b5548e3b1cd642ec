package millrace.engine.report;

import java.util.Locale;

/** Phrases that several messages share. */
public final class Words {
    private Words() {}

    /** As in {@code 1 table} and {@code 1,200 tables}. */
    public static String count(long number, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
    }
}
