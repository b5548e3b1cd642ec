package millrace.api.connector;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where a database is: {@code scheme://user:password@host:port/path?option=value}, or {@code scheme:path}.
 *
 * <p>{@link java.net.URI} is too strict for what people type, and quotes the password when it fails. Here a password
 * may hold {@code @ : / # ?} unescaped as long as that leaves one way to read the address, and a {@code %} that starts
 * no escape stands for itself. Neither {@link #toString()} nor an error shows a secret.
 *
 * @param prefix the scheme in lower case, with the {@code ://} or the {@code :} after it
 * @param hosts all between the credentials and the path, such as {@code db1:5432}
 */
public record Address(
        String prefix,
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
    private static final Pattern SECRET =
            Pattern.compile("(?i).*(password|passphrase|secret|token|\\.key|jaas\\.config)");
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
            return new Address(scheme + ":", null, null, "", rest, Map.of());
        }
        // Each @ may be the one that ends the credentials, and there may be none.
        Map<Integer, Matcher> readings = new HashMap<>();
        int start = 0;
        do {
            Matcher location = LOCATION.matcher(rest).region(start, rest.length());
            if (location.matches()) {
                readings.put(start, location);
            }
            start = rest.indexOf('@', start) + 1;
        } while (start > 0);
        if (readings.size() > 1) {
            readings.values().removeIf(location -> location.group(2) == null);
            if (readings.size() != 1) {
                throw new IllegalArgumentException(
                        "the address can be read in two ways; write each @ in a password as %40");
            }
        }
        Map.Entry<Integer, Matcher> reading =
                readings.entrySet().stream().findFirst().orElseThrow(Address::malformed);
        String[] credentials =
                rest.substring(0, Math.max(0, reading.getKey() - 1)).split(":", 2);
        return located(
                scheme,
                credentials[0].isEmpty() ? null : decode(credentials[0]),
                credentials.length == 2 ? decode(credentials[1]) : null,
                reading.getValue());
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
        return new Address(
                scheme + "://", user, password, location.group(1), path, Collections.unmodifiableMap(options));
    }

    public String scheme() {
        return prefix.substring(0, prefix.indexOf(':'));
    }

    /** If not, all after its prefix is its path. */
    public boolean isOfServer() {
        return prefix.endsWith("//");
    }

    /** Whether its path is that of a database file. */
    public boolean isOfFile() {
        return !isOfServer() && !scheme().equals("jdbc");
    }

    /** Whether an option of this name holds a password or a key. */
    public static boolean isSecret(String option) {
        return SECRET.matcher(option).matches();
    }

    /** Spells a user, a password, a path or an option's value so that {@link #parse} reads it back. */
    public static String escape(String part) {
        return URLEncoder.encode(part, UTF_8).replace("+", "%20").replace("%2F", "/");
    }

    /** What would give no text, as in {@code 100%beef}, was not meant as an escape. */
    private static String decode(String part) {
        String decoded =
                URLDecoder.decode(BARE_PERCENT.matcher(part).replaceAll("%25").replace("+", "%2B"), UTF_8);
        return decoded.contains("\uFFFD") && !part.toUpperCase(Locale.ROOT).contains("%EF%BF%BD") ? part : decoded;
    }

    private static IllegalArgumentException malformed() {
        return new IllegalArgumentException(
                "not a database address; write one like postgresql://user:password@host:5432/database");
    }

    /** The address without its password and its options, any of which may be a secret. */
    @Override
    public String toString() {
        if (scheme().equals("jdbc")) {
            // Each driver has its own place for a password, so only the driver's name is safe to show.
            return prefix + path.split("[^A-Za-z0-9]", 2)[0] + ":...";
        }
        if (!isOfServer()) {
            return prefix + path.split("[?;@]", 2)[0];
        }
        return prefix + (user == null ? "" : user + "@") + hosts + "/" + path;
    }
}
