package millrace.app.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code -DwriteDocs} writes the schema's file anew. */
class FileSchemaTest {
    private static final Path DOCS = Path.of("../docs");
    private static final String ENDS = "source: postgresql://db1/shop\ntarget: postgresql://db2/shop\n";
    private static final Pattern YAML_BLOCK = Pattern.compile("(?s)```yaml\n(.*?)```");

    private static Schema schema;

    @TempDir
    Path folder;

    @BeforeAll
    static void compile() throws IOException {
        schema = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7).getSchema(FileSchema.json());
    }

    @Test
    void thePublishedOneIsCurrent() throws IOException {
        Path published = DOCS.resolve("replication-file.schema.json");
        if (Boolean.getBoolean("writeDocs")) {
            Files.writeString(published, FileSchema.json() + "\n");
        }
        assertThat(published).as("run this test with -DwriteDocs").hasContent(FileSchema.json());
    }

    @Test
    void acceptsEachFileInTheDocsAndTheExamples() throws IOException {
        List<String> files = new ArrayList<>(List.of(Files.readString(Path.of("../examples/shop.yaml"))));
        try (Stream<Path> pages = Files.list(DOCS)) {
            for (Path page : pages.toList()) {
                if (page.toString().endsWith(".md")) {
                    YAML_BLOCK.matcher(Files.readString(page)).results().forEach(block -> files.add(block.group(1)));
                }
            }
        }
        // Prometheus's files are YAML too.
        files.removeIf(file -> Pattern.compile("(?m)^(scrape_configs|rule_files|groups):")
                .matcher(file)
                .find());
        assertThat(files).hasSizeGreaterThan(10).allSatisfy(file -> {
            String whole = file.contains("source: ") ? file : ENDS + file;
            assertThat(schema.validate(whole, InputFormat.YAML)).as(file).isEmpty();
        });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "lode: auto",
                "load: always",
                "load-connections: 33",
                "retention: 7",
                "apply: {strategy: quick}",
                "compensate: [upsert]",
                "tables: {orders: {skipp: true}}",
                "tables: {orders: [{kind: ccd, condensed: 3}]}"
            })
    void refusesWhatTheReaderRefuses(String line) throws IOException {
        Path file = Files.writeString(folder.resolve("r.yaml"), ENDS + line);
        assertThatThrownBy(() -> ReplicationFile.read(file, Map.of())).isInstanceOf(WrongInputException.class);
        assertThat(schema.validate(ENDS + line, InputFormat.YAML)).isNotEmpty();
    }
}
