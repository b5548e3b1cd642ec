package millrace.web.http;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where the console listens.
 *
 * @param host an IPv6 address has its brackets
 * @param port 0 takes any that is free
 */
public record Listen(String host, int port) {
    public static final Listen DEFAULT = new Listen("127.0.0.1", 7480);

    private static final Pattern FORM = Pattern.compile("(?:(\\[[0-9A-Fa-f:.]+]|[\\w.-]*):)?(\\d{1,5})");
    private static final int LAST_PORT = 65_535;

    /** Reads {@code HOST:PORT}, or a port alone, which is on loopback. Throws an {@link IllegalArgumentException}. */
    public static Listen parse(String text) {
        Matcher form = FORM.matcher(text);
        if (!form.matches() || Integer.parseInt(form.group(2)) > LAST_PORT) {
            throw new IllegalArgumentException("write HOST:PORT or a port up to " + LAST_PORT + ", as in " + DEFAULT);
        }
        String host = form.group(1);
        return new Listen(host == null || host.isEmpty() ? DEFAULT.host : host, Integer.parseInt(form.group(2)));
    }

    @Override
    public String toString() {
        return host + ":" + port;
    }
}
