package millrace.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.jr.ob.JSON;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import millrace.app.console.Console;
import millrace.app.file.Connectors;
import millrace.app.file.Place;
import millrace.app.file.ReplicationFile;
import millrace.testkit.Page;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;

/** Sets what the manual shows against the product, with no server. {@link GuidesTest} plays it on servers. */
class ManualTest {
    private static final List<Page> PAGES = Manual.pages();
    private static final Console CONSOLE = Console.loggingTo(LoggerFactory.getILoggerFactory());

    /** Gives a few methods or statements what their page takes for granted. */
    private static final String AROUND = """
            import static org.junit.jupiter.api.Assertions.*;
            import java.nio.file.*;
            import java.util.*;
            import millrace.api.*;
            import millrace.api.testing.*;
            import millrace.app.embed.*;
            public class %s implements ReplicationScript, java.util.concurrent.Callable<Object> {
                void serveRequests() {}
                %s
                public Object call() throws Exception { %s return this; }
            }""";

    @TempDir
    Path folder;

    @Test
    void everyReplicationFileIsRead() throws IOException {
        Files.writeString(folder.resolve("target.password"), "tulip");
        assertThat(Manual.replicationFiles()).hasSizeGreaterThan(10).allSatisfy(text -> {
            Path file = Files.writeString(folder.resolve("shop.yaml"), text);
            assertThatCode(() -> ReplicationFile.read(file, Map.of("PG_PASSWORD", "tulip", "SOURCE_PASSWORD", "tulip")))
                    .doesNotThrowAnyException();
        });
    }

    @Test
    void everyJsonExampleIsJson() {
        assertThat(PAGES.stream().flatMap(page -> page.blocks("json").stream()))
                .isNotEmpty()
                .allSatisfy(text -> assertThatCode(() -> JSON.std.mapFrom(text)).doesNotThrowAnyException());
    }

    @Test
    void everyCommandIsAccepted() {
        List<String> lines = new ArrayList<>();
        PAGES.forEach(page -> lines.addAll(page.commands()));
        parser().getSubcommands()
                .values()
                .forEach(command -> Stream.of(
                                command.getCommandSpec().usageMessage().footer())
                        .filter(line -> line.startsWith("  millrace "))
                        .forEach(line -> lines.add(line.replaceAll("^  millrace | >.*", ""))));
        assertThat(lines)
                .hasSizeGreaterThan(30)
                .allSatisfy(line -> assertThat(refusalOf(line)).isNull());

        // A sentence may name a command without its arguments.
        assertThat(PAGES.stream()
                        .flatMap(page -> page.quotedCommands().stream())
                        .filter(line -> line.contains(" ")))
                .isNotEmpty()
                .allSatisfy(line -> assertThat(refusalOf(line)).isNull());
        assertThat(PAGES.stream()
                        .flatMap(page -> page.quotedCommands().stream())
                        .map(line -> line.split(" ", 2)[0]))
                .isSubsetOf(parser().getSubcommands().keySet());
    }

    @Test
    void everyCommandAndOptionIsOnItsPage() {
        String page = Manual.page("docs/commands.md").text();
        parser().getSubcommands().forEach((name, command) -> {
            assertThat(page).contains("| `" + name);
            command.getCommandSpec().options().stream()
                    .filter(option -> !option.versionHelp())
                    .forEach(option -> assertThat(page).contains(option.longestName()));
        });
    }

    /** A block is a part of a file under {@code examples}, or a class, or some methods, or statements. */
    @Test
    void everyJavaExampleCompiles() throws Exception {
        List<Path> sources = new ArrayList<>(Manual.files("examples", ".java"));
        String examples =
                sources.stream().map(file -> squeezed(Page.read(file).text())).collect(joining());
        String ofTester = "";
        for (String block :
                PAGES.stream().flatMap(page -> page.blocks("java").stream()).toList()) {
            if (!examples.contains(squeezed(block))) {
                Matcher whole = Pattern.compile("public class (\\w+)").matcher(block);
                boolean isWhole = whole.find();
                String name = isWhole ? whole.group(1) : "Block" + sources.size();
                String inClass = block.startsWith("@Override")
                        ? AROUND.formatted(name, block, "")
                        : AROUND.formatted(name, "", block);
                sources.add(Files.writeString(folder.resolve(name + ".java"), isWhole ? block : inClass));
                ofTester = block.contains("ScriptTester") ? name : ofTester;
            }
        }
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        String[] arguments = Stream.concat(Stream.of("-proc:none", "-d", folder), sources.stream())
                .map(String::valueOf)
                .toArray(String[]::new);
        int status = ToolProvider.getSystemJavaCompiler().run(null, errors, errors, arguments);
        assertThat(status).as(errors.toString(UTF_8)).isZero();

        // That one makes its own assertion.
        try (URLClassLoader classes = new URLClassLoader(
                new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
            ((Callable<?>) classes.loadClass(ofTester).getConstructor().newInstance()).call();
        }
    }

    @Test
    void everyLinkLeadsSomewhere() {
        assertThat(PAGES)
                .allSatisfy(page -> assertThat(page.links()).allSatisfy(link -> {
                    String[] parts = link.split("#", 2);
                    Path file = parts[0].isEmpty() ? page.file() : page.file().resolveSibling(parts[0]);
                    assertThat(file).exists();
                    if (parts.length == 2) {
                        assertThat(Page.read(file).anchors()).contains(parts[1]);
                    }
                }));
    }

    @Test
    void theReadmeLeadsToEveryPage() {
        assertThat(Manual.page("README.md").links())
                .containsAll(Manual.files("docs", ".md").stream()
                        .map(file -> "docs/" + file.getFileName())
                        .toList());
    }

    private static CommandLine parser(String... words) {
        return Main.parserFor(CONSOLE, words);
    }

    /** Null if the words and the addresses among them are right. The example of a new target has an address of its own. */
    private static Throwable refusalOf(String line) {
        String[] words = line.split("\\s+");
        return catchThrowable(() -> {
            parser(words).parseArgs(words);
            Stream.of(words)
                    .filter(word -> Connectors.isAddress(word) && !word.startsWith("h2://"))
                    .forEach(word -> Place.parse(word, line));
        });
    }

    private static String squeezed(String code) {
        return code.replaceAll("\\s+", " ").strip();
    }
}
