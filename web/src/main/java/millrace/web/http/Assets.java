package millrace.web.http;

import static java.net.HttpURLConnection.HTTP_OK;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The page's files, from the class path. They say nothing of any replication, so anyone may have them. */
public final class Assets {
    private static final String OWN = "/millrace/web/page/";
    private static final String CHARTS = "/META-INF/resources/webjars/uplot/1.6.30/dist/";

    /** With no slash, so none leads out of its folder. */
    private static final Pattern FILE = Pattern.compile("/(uplot/)?(\\w+(?:\\.\\w+){0,2}\\.(html|css|js|svg))");

    private static final Map<String, String> TYPES =
            Map.of("html", "text/html", "css", "text/css", "js", "text/javascript", "svg", "image/svg+xml");

    private Assets() {}

    public static Optional<Reply> find(String path) throws IOException {
        Matcher file = FILE.matcher(path.equals("/") ? "/index.html" : path);
        if (!file.matches()) {
            return Optional.empty();
        }
        try (InputStream content =
                Assets.class.getResourceAsStream((file.group(1) == null ? OWN : CHARTS) + file.group(2))) {
            return content == null
                    ? Optional.empty()
                    : Optional.of(new Reply(
                            HTTP_OK,
                            TYPES.getOrDefault(file.group(3), "text/plain"),
                            new String(content.readAllBytes(), UTF_8)));
        }
    }
}
