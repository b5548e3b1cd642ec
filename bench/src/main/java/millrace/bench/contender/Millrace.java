package millrace.bench.contender;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import millrace.bench.database.Database;
import millrace.bench.database.Drift;
import millrace.bench.database.Endpoint;
import millrace.sandbox.Relay;

/** Millrace as a user runs it: through its launcher. */
public final class Millrace implements Loader {
    public static final String NAME = "Millrace";

    private static final String JAVA_OPTIONS = "MILLRACE_JAVA_OPTS";
    private static final Duration UNTIMED_LIMIT = Duration.ofHours(1);

    private final Path launcher;
    private final Path workFolder;
    private final Variant variant;

    public Millrace(Path launcher, Path workFolder) {
        this(launcher, workFolder, Variant.DEFAULT);
    }

    private Millrace(Path launcher, Path workFolder, Variant variant) {
        this.variant = variant;
        this.launcher = launcher;
        this.workFolder = workFolder;
    }

    public Millrace as(Variant other) {
        return new Millrace(launcher, workFolder, other);
    }

    @Override
    public String name() {
        return variant.name();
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
        Path file = write(folder, target.name(), source.address(), target.address());
        try (Program firstRun = program(folder, "run", file.toString(), "--once")) {
            firstRun.runToEnd(UNTIMED_LIMIT);
        }
        if (!variant.delay().isZero()) {
            write(folder, target.name(), delayed(source), delayed(target));
        }
        return program(
                folder,
                Stream.concat(Stream.of("run", file.toString()), variant.options().stream())
                        .toArray(String[]::new));
    }

    @Override
    public void beforeStart(Database source, Database target) {
        if (variant.drifted()) {
            Drift.inflict(source, target);
        }
    }

    @Override
    public OptionalLong load(Database source, Database target, Runnable createTables, Duration limit)
            throws IOException, InterruptedException {
        try (Program program = program(newFolder(), "run", source.address(), target.address(), "--once")) {
            return program.runToEnd(limit);
        }
    }

    /** Loads an empty target, or catches up one that an earlier call loaded. Returns its peak memory in bytes. */
    public OptionalLong runOnce(Database source, Endpoint target, Duration limit)
            throws IOException, InterruptedException {
        return runOnce(Endpoint.of(source), target, limit);
    }

    /** The same from a source of any engine. */
    public OptionalLong runOnce(Endpoint source, Endpoint target, Duration limit)
            throws IOException, InterruptedException {
        try (Program program = command(source, target, "run", "--once")) {
            return program.runToEnd(limit);
        }
    }

    /** Runs a command on a target that has been loaded, and returns its peak memory in bytes. It has to exit 0. */
    public OptionalLong complete(Database source, Endpoint target, Duration limit, String name, String... arguments)
            throws IOException, InterruptedException {
        try (Program program = command(Endpoint.of(source), target, name, arguments)) {
            return program.runToEnd(limit);
        }
    }

    /** What a comparison prints, whatever it finds. */
    public String verify(Database source, Endpoint target, Duration limit) throws IOException, InterruptedException {
        try (Program program = command(Endpoint.of(source), target, "verify")) {
            try {
                program.runToEnd(limit);
            } catch (ContenderFailure differs) {
                // Its output says so.
            }
            return program.output();
        }
    }

    /** A run that follows the log until it is closed. */
    public Replication follow(Database source, Endpoint target) throws IOException {
        return command(Endpoint.of(source), target, "run");
    }

    /** For any two addresses, with more lines in the replication file. */
    public OptionalLong runOnce(String from, String to, String settings, Duration limit)
            throws IOException, InterruptedException {
        try (Program program = run(from, to, settings, "--once")) {
            return program.runToEnd(limit);
        }
    }

    /** Runs a replication for each table in one process. Returns its peak memory in bytes. */
    public OptionalLong runEachOnce(Database source, Database target, List<String> tables, Duration limit)
            throws IOException, InterruptedException {
        Path folder = newFolder();
        for (String table : tables) {
            Files.writeString(
                    folder.resolve(table + ".yaml"),
                    "source: %s\ntarget: %s\ntables: [%s]\n".formatted(source.address(), target.address(), table));
        }
        try (Program program = program(folder, "run", folder.toString(), "--once")) {
            return program.runToEnd(limit);
        }
    }

    public Replication follow(String from, String to, String settings) throws IOException {
        return run(from, to, settings);
    }

    private Program run(String from, String to, String settings, String... options) throws IOException {
        Path folder = newFolder();
        Path file = Files.writeString(write(folder, "hop", from, to), settings, StandardOpenOption.APPEND);
        return program(
                folder,
                Stream.concat(Stream.of("run", file.toString()), Stream.of(options))
                        .toArray(String[]::new));
    }

    private Program command(Endpoint source, Endpoint target, String name, String... arguments) throws IOException {
        Path folder = newFolder();
        Path file = write(folder, target.name(), source.address(), target.address());
        return program(
                folder,
                target.drivers().or(source::drivers).map(Millrace::withDrivers).orElse(Map.of()),
                Stream.concat(Stream.of(name, file.toString()), Stream.of(arguments))
                        .toArray(String[]::new));
    }

    private static Map<String, String> withDrivers(Path drivers) {
        return Map.of(JAVA_OPTIONS, System.getenv().getOrDefault(JAVA_OPTIONS, "") + " -Dmillrace.drivers=" + drivers);
    }

    private Path write(Path folder, String name, String from, String to) throws IOException {
        return Files.writeString(
                folder.resolve("replication.yaml"),
                "name: %s\nsource: %s\ntarget: %s\n%s".formatted(name, from, to, variant.settings()));
    }

    /** The relay lasts as long as the benchmark, and is idle once its server has gone. */
    private String delayed(Database database) throws IOException {
        return new Relay(database.server().port(), variant.delay()).relay(database.address());
    }

    private Path newFolder() throws IOException {
        return Files.createTempDirectory(workFolder, "millrace-");
    }

    private Program program(Path folder, String... arguments) {
        return program(folder, Map.of(), arguments);
    }

    private Program program(Path folder, Map<String, String> environment, String... arguments) {
        return new Program(
                Stream.concat(Stream.of(launcher.toString()), Stream.of(arguments))
                        .toList(),
                environment,
                folder.resolve("output.log"));
    }
}
