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
import java.util.Map;
import millrace.app.Manual;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code -DwriteDocs} writes the schema's file anew. */
class FileSchemaTest {
    private static final Path DOCS = Path.of("../docs");
    private static final String ENDS = "source: postgresql://db1/shop\ntarget: postgresql://db2/shop\n";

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
    void acceptsEachFileInTheManual() {
        assertThat(Manual.replicationFiles())
                .isNotEmpty()
                .allSatisfy(file ->
                        assertThat(schema.validate(file, InputFormat.YAML)).isEmpty());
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
