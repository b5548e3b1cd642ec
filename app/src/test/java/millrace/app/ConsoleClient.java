package millrace.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import millrace.testkit.Product;

/**
 * Calls a run's console on loopback. It writes its requests itself, since the JDK's clients keep {@code Host} to themselves.
 *
 * @param token null if the run has not printed it
 */
record ConsoleClient(int port, String token) {
    private static final Pattern LINK = Pattern.compile("The console is at http://[\\d.]+:(\\d+)/(?:#token=(\\w+))?");

    record Answer(int status, String headers, String body) {}

    static ConsoleClient of(Product.Running run) {
        run.awaitOutput("The console is at");
        Matcher link = LINK.matcher(run.output());
        assertThat(link.find()).as(run.output()).isTrue();
        return new ConsoleClient(Integer.parseInt(link.group(1)), link.group(2));
    }

    String url() {
        return "http://127.0.0.1:" + port;
    }

    String bearer() {
        return "Authorization: Bearer " + token;
    }

    Answer get(String path, String... headers) {
        return send("GET", path, "", headers);
    }

    Answer send(String method, String path, String body, String... headers) {
        StringBuilder request = new StringBuilder(method + " " + path + " HTTP/1.1\r\nConnection: close\r\n");
        if (List.of(headers).stream().noneMatch(header -> header.startsWith("Host:"))) {
            request.append("Host: 127.0.0.1:" + port + "\r\n");
        }
        List.of(headers).forEach(header -> request.append(header + "\r\n"));
        request.append("Content-Length: " + body.getBytes(UTF_8).length + "\r\n\r\n" + body);
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.getOutputStream().write(request.toString().getBytes(UTF_8));
            String[] parts = new String(socket.getInputStream().readAllBytes(), UTF_8).split("\r\n\r\n", 2);
            return new Answer(Integer.parseInt(parts[0].split(" ")[1]), parts[0], parts[1]);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
