package millrace.web;

import static java.net.HttpURLConnection.HTTP_ACCEPTED;
import static java.net.HttpURLConnection.HTTP_BAD_METHOD;
import static java.net.HttpURLConnection.HTTP_BAD_REQUEST;
import static java.net.HttpURLConnection.HTTP_CONFLICT;
import static java.net.HttpURLConnection.HTTP_ENTITY_TOO_LARGE;
import static java.net.HttpURLConnection.HTTP_INTERNAL_ERROR;
import static java.net.HttpURLConnection.HTTP_NOT_FOUND;
import static java.net.HttpURLConnection.HTTP_OK;
import static java.net.HttpURLConnection.HTTP_UNAVAILABLE;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.jr.ob.JSON;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import millrace.web.http.Assets;
import millrace.web.http.Guard;
import millrace.web.http.Rejection;
import millrace.web.http.Reply;
import millrace.web.metrics.Metrics;
import millrace.web.watch.Command;
import millrace.web.watch.Fleet;
import millrace.web.watch.Task;
import millrace.web.watch.Watched;
import org.jspecify.annotations.Nullable;

/** Answers each request. All but the page's own files pass the guard before their path is looked at. */
final class Routes implements HttpHandler {
    private static final Pattern REPLICATION = Pattern.compile("/api/replications/(\\d{1,9})(?:/(\\w+))?");
    private static final int LARGEST_BODY = 1 << 20;
    private static final Duration LISTING_PATIENCE = Duration.ofSeconds(10);

    private final Fleet fleet;
    private final Guard guard;
    private @Nullable Metrics metrics;

    Routes(Fleet fleet, Guard guard) {
        this.fleet = fleet;
        this.guard = guard;
    }

    @Override
    public void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            Reply reply;
            try {
                reply = answer(exchange);
            } catch (Rejection e) {
                reply = Reply.json(e.status, Map.of("error", String.valueOf(e.getMessage())));
            } catch (RuntimeException e) {
                // Its message could quote anything.
                reply = Reply.json(
                        HTTP_INTERNAL_ERROR,
                        Map.of(
                                "error",
                                "the console failed with " + e.getClass().getName()));
            }
            reply.send(exchange);
        }
    }

    private Reply answer(HttpExchange exchange) throws IOException {
        String path = requireNonNullElse(exchange.getRequestURI().getRawPath(), "");
        return switch (exchange.getRequestMethod()) {
            case "GET", "HEAD" -> {
                Optional<Reply> file = Assets.find(path);
                yield file.isPresent() ? file.get() : read(path, exchange);
            }
            case "POST" -> act(path, exchange);
            default -> {
                exchange.getResponseHeaders().set("Allow", "GET, HEAD, POST");
                throw new Rejection(HTTP_BAD_METHOD, "use GET to read, and POST to act");
            }
        };
    }

    private Reply read(String path, HttpExchange exchange) throws IOException {
        guard.admitReader(exchange.getRequestHeaders());
        return switch (path) {
            case "/health" -> health();
            case "/metrics" -> new Reply(HTTP_OK, Metrics.TYPE, metrics().scrape(fleet.survey()));
            case "/api/replications" ->
                Reply.json(
                        HTTP_OK,
                        Map.of(
                                "may_act", guard.hasToken(exchange.getRequestHeaders()),
                                "replications",
                                        fleet.survey().stream()
                                                .map(each -> Documents.summary(each, each.condition()))
                                                .toList()));
            default -> readOne(parse(path));
        };
    }

    private Reply health() throws IOException {
        boolean healthy = true;
        List<Object> replications = new ArrayList<>();
        for (Watched watched : fleet.survey()) {
            Watched.Condition condition = watched.condition();
            healthy &= condition.isHealthy();
            replications.add(Documents.health(watched, condition));
        }
        return Reply.json(
                healthy ? HTTP_OK : HTTP_UNAVAILABLE, Map.of("healthy", healthy, "replications", replications));
    }

    private Reply readOne(Matcher path) throws IOException {
        Watched watched = replication(path);
        if (path.group(2) == null) {
            fleet.follow(watched);
            return Reply.json(HTTP_OK, Documents.detail(watched));
        }
        Command command = command(path);
        if (!command.isListing()) {
            Task task = watched.task(command)
                    .orElseThrow(
                            () -> new Rejection(HTTP_NOT_FOUND, "that action has not been started; POST starts it"));
            return Reply.json(HTTP_OK, Documents.actionWithResult(task));
        }
        if (command == Command.CONFLICTS && !watched.outline.twoWay()) {
            throw new Rejection(HTTP_NOT_FOUND, "the replication is one-way, and only `mode: sync` has conflicts");
        }
        Task task = watched.list(command, LISTING_PATIENCE);
        Task.End end = task.end();
        if (end == null || end.status() != 0) {
            throw new Rejection(HTTP_UNAVAILABLE, end == null ? "the database has not answered in time" : task.news());
        }
        return new Reply(HTTP_OK, Reply.JSON_TYPE, task.result());
    }

    private Reply act(String address, HttpExchange exchange) throws IOException {
        guard.admitActor(exchange.getRequestHeaders());
        Matcher path = parse(address);
        Watched watched = replication(path);
        Command command = command(path);
        if (command.isListing()) {
            throw new Rejection(HTTP_NOT_FOUND, "that is a list, and no action; use GET");
        }
        if (!watched.outline.commanded()) {
            throw new Rejection(HTTP_CONFLICT, "this is the capture for a list of targets; act on each of those");
        }
        byte[] body = exchange.getRequestBody().readNBytes(LARGEST_BODY + 1);
        if (body.length > LARGEST_BODY) {
            throw new Rejection(HTTP_ENTITY_TOO_LARGE, "a request may have 1 MiB");
        }
        Task task = watched.start(command, command == Command.REFRESH ? tablesIn(body) : List.of())
                .orElseThrow(() -> new Rejection(HTTP_CONFLICT, "that action is still under way"));
        return Reply.json(HTTP_ACCEPTED, Documents.action(task));
    }

    /** None stands for all, which has to be asked for in so many words. */
    private static List<String> tablesIn(byte[] body) {
        String form = "send {\"tables\": [\"name\", ...]} or {\"all\": true}";
        Object request;
        try {
            request = JSON.std.anyFrom(body);
        } catch (IOException e) {
            throw new Rejection(HTTP_BAD_REQUEST, "the body is not JSON; " + form);
        }
        if (request instanceof Map<?, ?> keys && keys.size() == 1) {
            if (Boolean.TRUE.equals(keys.get("all"))) {
                return List.of();
            }
            if (keys.get("tables") instanceof List<?> names
                    && !names.isEmpty()
                    && names.stream().allMatch(String.class::isInstance)) {
                return names.stream().map(String.class::cast).toList();
            }
        }
        throw new Rejection(HTTP_BAD_REQUEST, form);
    }

    private static Matcher parse(String path) {
        Matcher parts = REPLICATION.matcher(path);
        if (!parts.matches()) {
            throw new Rejection(HTTP_NOT_FOUND, "no such path; start from /api/replications");
        }
        return parts;
    }

    private Watched replication(Matcher path) {
        int id = Integer.parseInt(path.group(1));
        return fleet.all().stream()
                .filter(watched -> watched.id == id)
                .findFirst()
                .orElseThrow(() ->
                        new Rejection(HTTP_NOT_FOUND, "no replication has that id; /api/replications lists them"));
    }

    private static Command command(Matcher path) {
        return Stream.of(Command.values())
                .filter(command -> Documents.word(command).equals(path.group(2)))
                .findFirst()
                .orElseThrow(() -> new Rejection(
                        HTTP_NOT_FOUND,
                        "after the id comes one of "
                                + Stream.of(Command.values())
                                        .map(Documents::word)
                                        .toList()));
    }

    /** Micrometer is loaded only once someone scrapes. */
    private synchronized Metrics metrics() {
        if (metrics == null) {
            metrics = new Metrics();
        }
        return metrics;
    }
}
