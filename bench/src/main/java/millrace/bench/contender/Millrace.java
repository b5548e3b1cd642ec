package millrace.bench.contender;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import millrace.bench.database.Database;

/** Millrace as a user runs it: through its launcher, with default settings. */
public final class Millrace implements Loader {
    public static final String NAME = "Millrace";

    private static final Duration UNTIMED_LIMIT = Duration.ofHours(1);

    private final Path launcher;
    private final Path workFolder;

    public Millrace(Path launcher, Path workFolder) {
        this.launcher = launcher;
        this.workFolder = workFolder;
    }

    @Override
    public String name() {
        return NAME;
    }

    /** Any command makes the launcher build the project. */
    @Override
    public Optional<String> prepare() throws IOException, InterruptedException {
        try (Program program = program(newFolder(), "--version")) {
            program.runToEnd(UNTIMED_LIMIT);
            return program.output().lines().reduce((earlier, later) -> later);
        }
    }

    @Override
    public Replication attach(Database source, Database target) throws IOException, InterruptedException {
        Path folder = newFolder();
        Path file = Files.writeString(
                folder.resolve("replication.yaml"),
                "name: %s\nsource: %s\ntarget: %s\n".formatted(target.name(), source.address(), target.address()));
        try (Program firstRun = program(folder, "run", file.toString(), "--once")) {
            firstRun.runToEnd(UNTIMED_LIMIT);
        }
        return program(folder, "run", file.toString());
    }

    @Override
    public OptionalLong load(Database source, Database target, Runnable createTables, Duration limit)
            throws IOException, InterruptedException {
        try (Program program = program(newFolder(), "run", source.address(), target.address(), "--once")) {
            return program.runToEnd(limit);
        }
    }

    private Path newFolder() throws IOException {
        return Files.createTempDirectory(workFolder, "millrace-");
    }

    private Program program(Path folder, String... arguments) {
        return new Program(
                Stream.concat(Stream.of(launcher.toString()), Stream.of(arguments))
                        .toList(),
                folder.resolve("output.log"));
    }
}
