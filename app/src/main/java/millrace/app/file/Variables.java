package millrace.app.file;

import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import millrace.api.connector.Address;

/** Fills in <code>${NAME}</code> from the environment. A doubled dollar sign before the brace stands for a plain one. */
record Variables(Map<String, String> environment) {
    private static final Pattern REFERENCE = Pattern.compile("\\$\\$\\{|\\$\\{(?:(\\w+)})?");
    private static final Pattern BEFORE_PASSWORD = Pattern.compile("[^/]*://(?:[^:/@]*:|.*[?&]\\w*password=)");

    String expand(String text, Function<String, WrongInputException> wrong) {
        return REFERENCE.matcher(text).replaceAll(reference -> {
            if (reference.group().equals("$${")) {
                return Matcher.quoteReplacement("${");
            }
            String name = reference.group(1);
            if (name == null) {
                throw wrong.apply("a variable is written ${NAME}; write $${ for those characters themselves");
            }
            String value = environment.get(name);
            if (value == null) {
                throw wrong.apply("the environment variable " + name + " is not set; export it first");
            }
            return Matcher.quoteReplacement(
                    isPassword(text, reference.start(), reference.end()) ? Address.escape(value) : value);
        });
    }

    /** A password in a variable is as the server knows it, and may hold what an address has to escape. */
    private static boolean isPassword(String text, int start, int end) {
        String before = text.substring(0, start);
        return BEFORE_PASSWORD.matcher(before).matches() && (before.endsWith("=") || text.startsWith("@", end));
    }
}
