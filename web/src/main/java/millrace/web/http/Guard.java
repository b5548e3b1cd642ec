package millrace.web.http;

import static java.net.HttpURLConnection.HTTP_FORBIDDEN;
import static java.net.HttpURLConnection.HTTP_UNAUTHORIZED;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.Headers;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Decides who may read and who may act.
 *
 * <p>The token comes only in a header, and never in a cookie, so a browser adds it to no other page's request. Reading is free only
 * on loopback under a loopback name: a page that has pointed its own name at this machine passes for the same origin, but its name
 * still shows in {@code Host}.
 */
public final class Guard {
    private static final Pattern LOOPBACK_NAME =
            Pattern.compile("(?i)(localhost|127(\\.\\d{1,3}){3}|\\[(::|(0:){7})1])(:\\d+)?");
    private static final String SCHEME = "Bearer ";

    private final Token token;
    private final boolean onLoopback;

    public Guard(Token token, boolean onLoopback) {
        this.token = token;
        this.onLoopback = onLoopback;
    }

    public void admitReader(Headers request) {
        refuseOtherOrigins(request);
        if (!isLocal(request) && !hasToken(request)) {
            throw new Rejection(
                    HTTP_UNAUTHORIZED, "reading at this address needs the token: send `Authorization: Bearer TOKEN`");
        }
    }

    public void admitActor(Headers request) {
        refuseOtherOrigins(request);
        if (!hasToken(request)) {
            throw new Rejection(HTTP_UNAUTHORIZED, "an action needs the token: send `Authorization: Bearer TOKEN`");
        }
    }

    public boolean hasToken(Headers request) {
        String given = header(request, "Authorization");
        return given.regionMatches(true, 0, SCHEME, 0, SCHEME.length())
                && token.matches(given.substring(SCHEME.length()).strip());
    }

    /** A proxy on this machine may bring a request from anywhere. */
    private boolean isLocal(Headers request) {
        return onLoopback
                && LOOPBACK_NAME.matcher(header(request, "Host")).matches()
                && Stream.of("Forwarded", "X-Forwarded-For", "X-Real-IP", "Via").noneMatch(request::containsKey);
    }

    /** No page can set either header, and a program that is no browser sends neither. */
    private static void refuseOtherOrigins(Headers request) {
        String site = header(request, "Sec-Fetch-Site");
        String origin = header(request, "Origin");
        String host = header(request, "Host");
        boolean ownSite = site.isEmpty() || site.equals("same-origin") || site.equals("none");
        boolean ownOrigin = origin.isEmpty()
                || origin.equalsIgnoreCase("http://" + host)
                || origin.equalsIgnoreCase("https://" + host);
        if (!ownSite || !ownOrigin) {
            throw new Rejection(
                    HTTP_FORBIDDEN,
                    "a page of another origin may not use the console; a proxy has to pass `Host` on unchanged");
        }
    }

    private static String header(Headers request, String name) {
        return requireNonNullElse(request.getFirst(name), "");
    }
}
