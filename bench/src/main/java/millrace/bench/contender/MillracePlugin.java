package millrace.bench.contender;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import millrace.bench.database.Database;
import millrace.sandbox.Scratch;
import org.jspecify.annotations.Nullable;

/** Millrace's plugin for Connect as it is packaged. Its sink has the settings that the manual shows, and {@code load: none}. */
public final class MillracePlugin implements Sink {
    static final String BYTES = "org.apache.kafka.connect.converters.ByteArrayConverter";
    private static final Duration BUILD_LIMIT = Duration.ofHours(1);

    private final Path checkout;
    private @Nullable Path plugins;

    public MillracePlugin(Path checkout) {
        this.checkout = checkout;
    }

    @Override
    public String name() {
        return "Millrace's connector";
    }

    @Override
    public Path plugins() throws IOException, InterruptedException {
        if (plugins == null) {
            plugins = unpack(build());
        }
        return plugins;
    }

    @Override
    public List<Connector> connectors(Database source, String topics, Database target) {
        Map<String, String> settings = Map.of(
                "connector.class",
                "millrace.connect.sink.MillraceSinkConnector",
                "topics.regex",
                "no-such-topic",
                "source",
                topics,
                "target",
                target.address(),
                "load",
                "none",
                "key.converter",
                BYTES,
                "value.converter",
                BYTES,
                "header.converter",
                BYTES,
                "consumer.override.isolation.level",
                "read_committed");
        return List.of(new Connector("millrace", source.tables(), settings));
    }

    /** On top of the launcher's build, which has compiled all but the connector. Returns the zip. */
    private Path build() throws IOException, InterruptedException {
        String pom = checkout.resolve("pom.xml").toString();
        try (Program maven = new Program(
                List.of("mvn", "-q", "-B", "-f", pom, "-Dlauncher", "-pl", "connect", "-am", "package"),
                checkout.resolve("bench/target/runs/connector-build.log"))) {
            maven.runToEnd(BUILD_LIMIT);
        }
        try (DirectoryStream<Path> zips =
                Files.newDirectoryStream(checkout.resolve("connect/target/launcher"), "*.zip")) {
            return zips.iterator().next();
        }
    }

    private static Path unpack(Path zip) throws IOException {
        Path folder = Scratch.folder();
        try (FileSystem packed = FileSystems.newFileSystem(zip);
                Stream<Path> entries = Files.walk(packed.getPath(""))) {
            for (Path entry : entries.skip(1).toList()) {
                Files.copy(entry, folder.resolve(entry.toString()));
            }
        }
        return folder;
    }
}
