package millrace.api.connector;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where a database is: {@code scheme://user:password@host:port/path?option=value}, or {@code scheme:path}.
 *
 * <p>{@link java.net.URI} is too strict for what people type, and quotes the password when it fails. Here the last
 * {@code @} before the options ends the credentials, so a password may hold {@code @ : / # ?} unescaped, and a
 * {@code %} that starts no escape stands for itself. Neither {@link #toString()} nor an error shows a secret.
 *
 * @param hosts all between the credentials and the path, such as {@code db1:5432}
 */
public record Address(
        String scheme,
        @Nullable String user,
        @Nullable String password,
        String hosts,
        String path,
        Map<String, String> options) {

    private static final Pattern SCHEME = Pattern.compile("([A-Za-z][A-Za-z0-9+.-]*):(//)?(.*)", Pattern.DOTALL);
    private static final String HOST = "(?:\\[[0-9A-Fa-f:.]+]|[\\p{L}\\p{N}_.-]*)(?::\\d{1,5})?";
    private static final Pattern LOCATION =
            Pattern.compile("(" + HOST + "(?:," + HOST + "){0,15})(?:/([^?@]*))?(?:\\?([\\w.-]+=.*))?", Pattern.DOTALL);
    private static final Pattern BARE_PERCENT = Pattern.compile("%(?![0-9A-Fa-f]{2})");
    private static final int MAX_LENGTH = 16_384;

    /** Reads an address, or throws an {@link IllegalArgumentException} that quotes none of it. */
    public static Address parse(String text) {
        Matcher whole = SCHEME.matcher(text.strip());
        if (text.length() > MAX_LENGTH || !whole.matches()) {
            throw malformed();
        }
        String scheme = whole.group(1).toLowerCase(Locale.ROOT);
        String rest = whole.group(3);
        if (whole.group(2) == null) {
            return new Address(scheme, null, null, "", rest, Map.of());
        }
        for (int at = rest.indexOf('@'); at >= 0; at = rest.indexOf('@', at + 1)) {
            Matcher location = LOCATION.matcher(rest.substring(at + 1));
            if (location.matches() && !isInOptions(rest, at)) {
                String[] credentials = rest.substring(0, at).split(":", 2);
                return located(
                        scheme,
                        credentials[0].isEmpty() ? null : decode(credentials[0]),
                        credentials.length == 2 ? decode(credentials[1]) : null,
                        location);
            }
        }
        Matcher location = LOCATION.matcher(rest);
        if (!location.matches()) {
            throw malformed();
        }
        return located(scheme, null, null, location);
    }

    private static boolean isInOptions(String rest, int at) {
        Matcher before = LOCATION.matcher(rest.substring(0, at));
        return before.matches() && before.group(3) != null;
    }

    private static Address located(String scheme, @Nullable String user, @Nullable String password, Matcher location) {
        Map<String, String> options = new LinkedHashMap<>();
        for (String option : requireNonNullElse(location.group(3), "").split("&")) {
            String[] pair = option.split("=", 2);
            if (pair.length == 2) {
                options.put(decode(pair[0]), decode(pair[1]));
            } else if (!option.isEmpty()) {
                throw malformed();
            }
        }
        String path = decode(requireNonNullElse(location.group(2), ""));
        return new Address(scheme, user, password, location.group(1), path, Collections.unmodifiableMap(options));
    }

    /** Spells a user, a password, a path or an option's value so that {@link #parse} reads it back. */
    public static String escape(String part) {
        return URLEncoder.encode(part, UTF_8).replace("+", "%20").replace("%2F", "/");
    }

    private static String decode(String part) {
        return URLDecoder.decode(BARE_PERCENT.matcher(part).replaceAll("%25").replace("+", "%2B"), UTF_8);
    }

    private static IllegalArgumentException malformed() {
        return new IllegalArgumentException(
                "not a database address; write one like postgresql://user:password@host:5432/database");
    }

    /** The address without its password and its options, any of which may be a secret. */
    @Override
    public String toString() {
        if (hosts.isEmpty() && user == null) {
            return scheme + ":" + path.split("[?;@]", 2)[0];
        }
        return scheme + "://" + (user == null ? "" : user + "@") + hosts + "/" + path;
    }
}
