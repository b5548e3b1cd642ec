package millrace.dist;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import millrace.testkit.Product.Running;

/** The package as a user installs it: outside the checkout, in a folder with a space in its name, and called through a link. */
final class Installation {
    final Path home;
    final String command;

    private final Path folder;
    private final List<Running> started = new ArrayList<>();

    /** Programs run in this folder. */
    Installation(Path folder) throws IOException {
        this.folder = folder;
        this.home = Files.createDirectory(folder.resolve("my programs"));
        start(Map.of(), "tar", "-xzf", System.getProperty("package"), "-C", home.toString(), "--strip-components=1")
                .awaitExit(0);
        this.command = Files.createSymbolicLink(folder.resolve("millrace"), home.resolve("bin/millrace"))
                .toString();
    }

    Running start(Map<String, String> environment, String... words) throws IOException {
        Path output = folder.resolve("output-" + started.size() + ".log");
        ProcessBuilder builder = new ProcessBuilder(words)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        builder.environment().putAll(environment);
        Running running = new Running(builder.start(), output);
        started.add(running);
        return running;
    }

    /** By SIGTERM, so that a demo stops its server. */
    void endPrograms() {
        started.forEach(running -> running.process().destroy());
    }
}
