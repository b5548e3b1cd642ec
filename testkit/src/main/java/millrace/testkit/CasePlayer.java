package millrace.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Plays a {@code .case} file against real databases. docs/development.md describes the format. */
public final class CasePlayer implements AutoCloseable {
    private static final Pattern STEP =
            Pattern.compile("^== (\\w+)(?:@(\\w+))?(?:\\((\\w+)\\))? *(.*)\\n((?:(?!== ).*\\n)*+)", Pattern.MULTILINE);
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{(\\w+)}");

    private final Path folder;
    private final @Nullable InProcess inProcess;
    private final TestDatabase source;
    private final TestDatabase target;
    private final Product product;
    private final Map<String, TestDatabase.Script> sessions = new HashMap<>();
    private @Nullable TestDatabase other;
    private Product.@Nullable Running running;

    /** Without {@code inProcess}, every command has a process of its own, as {@code start} always does. */
    public CasePlayer(Path folder, TestDatabase source, TestDatabase target, @Nullable InProcess inProcess) {
        this.folder = folder;
        this.inProcess = inProcess;
        this.source = source;
        this.target = target;
        this.product = new Product(folder, source.address(), target.address());
    }

    public void play(String text) {
        product.environment()
                .put(
                        "EXAMPLES",
                        Path.of("../examples").toAbsolutePath().normalize().toString());
        if (text.contains("${OTHER}")) {
            other = target.engine().target();
            product.address("OTHER", other.address());
        }
        write("r.yaml", "source: ${SOURCE}\ntarget: ${TARGET}\n");
        for (MatchResult step : STEP.matcher(text).results().toList()) {
            String verb = step.group(1);
            boolean atSource = step.group(2) == null
                    ? verb.equals("sql") || verb.equals("session")
                    : step.group(2).equals("source");
            TestDatabase place = atSource ? source : "other".equals(step.group(2)) ? requireNonNull(other) : target;
            try {
                if (step.group(3) == null
                        || List.of(step.group(3).split("_")).stream()
                                .map(Engine::named)
                                .anyMatch(place.engine()::equals)) {
                    take(verb, place, step.group(4), step.group(5));
                }
            } catch (AssertionError | RuntimeException e) {
                String output = running == null ? "" : "\nThe run printed:\n" + running.output();
                throw new AssertionError(
                        "line " + (text.substring(0, step.start()).lines().count() + 1) + ", " + verb + ": "
                                + e.getMessage() + output,
                        e);
            }
        }
    }

    private void take(String verb, TestDatabase place, String argument, String body) {
        String[] lines = body.stripTrailing().lines().toArray(String[]::new);
        String file = argument.isEmpty() ? "r.yaml" : argument;
        switch (verb) {
            case "routes" -> assertThat(argument).containsIgnoringCase(source.engine() + ":" + target.engine());
            case "sql" -> place.sql(body.replace("${DB}", source.name()));
            case "session" ->
                sessions.computeIfAbsent(argument, unused -> place.session()).run(body);
            case "close" -> requireNonNull(sessions.remove(argument)).close();
            case "file" -> write(argument, body);
            case "run" -> matches(command("run " + file + " --once", 0), lines);
            case "millrace" -> matches(command(argument, 0), lines);
            case "fails" -> matches(command(argument.isEmpty() ? "run r.yaml --once" : argument, 1, 2), lines);
            case "start" -> running = product.start(words("run " + file));
            case "stop" -> stop(argument.equals("hard"));
            case "ends" -> matches(requireNonNull(running).awaitExit(1), lines);
            case "same" -> place.assertEqualTo(source, List.of(words(argument)));
            case "expect" -> assertThat(place.sql(argument)).containsExactly(lines);
            case "soon" -> Eventually.gives(place, argument, lines);
            case "wrote" -> assertThat(folder.resolve(argument)).content(UTF_8).isEqualToNormalizingNewlines(body);
            case "compensated" -> assertThat(compensated(argument)).isEqualTo(lines[0]);
            default -> throw new IllegalArgumentException("no such verb");
        }
    }

    /** The tests' own JVM does not have the variables. */
    private void write(String file, String text) {
        product.write(file, inProcess == null ? text : expand(text));
    }

    private String command(String line, Integer... statuses) {
        return inProcess == null
                ? product.start(words(line)).awaitExit(statuses)
                : inProcess.awaitExit(folder, words(line), statuses);
    }

    private String expand(String text) {
        return VARIABLE.matcher(text)
                .replaceAll(name ->
                        Matcher.quoteReplacement(product.environment().getOrDefault(name.group(1), name.group())));
    }

    private void stop(boolean hard) {
        requireNonNull(running).assertAlive();
        if (hard) {
            running.kill();
        } else {
            running.stop();
        }
    }

    private String compensated(String table) {
        String status = command("status r.yaml --json", 0);
        Matcher counts = Pattern.compile("\\." + table
                        + "\".*?\"compensated\":\\{\"inserts\":(\\d+),\"updates\":(\\d+),\"deletes\":(\\d+)")
                .matcher(status);
        assertThat(counts.find()).as("counts for %s in %s", table, status).isTrue();
        return counts.group(1) + "|" + counts.group(2) + "|" + counts.group(3);
    }

    private String[] words(String argument) {
        return Arrays.stream(argument.split(" +"))
                .filter(word -> !word.isEmpty())
                .map(this::expand)
                .toArray(String[]::new);
    }

    private static void matches(String output, String[] patterns) {
        for (String pattern : patterns) {
            if (pattern.startsWith("!")) {
                assertThat(output).doesNotContainPattern("(?i)" + pattern.substring(1));
            } else {
                assertThat(output).containsPattern("(?i)" + pattern);
            }
        }
    }

    @Override
    public void close() {
        product.close();
        sessions.values().forEach(TestDatabase.Script::close);
        source.close();
        target.close();
        if (other != null) {
            other.close();
        }
    }
}
