package millrace.app.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FolderTest {
    @TempDir
    Path folder;

    @Test
    void relativePathsStartAtTheFilesFolder() throws IOException {
        Topology topology = read("r.yaml", """
                source: postgresql://db1/shop?sslmode=verify-full&sslrootcert=ca.crt&application_name=a.crt
                target: [duckdb:data/copy.duckdb, "mariadb://db2/shop?SSLMODE=verify-ca&serversslcert=ca.crt", "jdbc:h2:./copy"]
                stage: sqlite:stage.db
                """);
        Path real = folder.toRealPath();
        assertThat(topology.capture().source().address().options())
                .containsEntry("sslrootcert", real + "/ca.crt")
                .containsEntry("application_name", "a.crt");
        assertThat(topology.all())
                .extracting(spec -> spec.target().address().path())
                .containsExactly(real + "/stage.db", real + "/data/copy.duckdb", "shop", "h2:./copy");
        assertThat(topology.targets().get(1).target().address().options())
                .containsEntry("serversslcert", real + "/ca.crt");
    }

    @Test
    void filesInTwoFoldersMeetAtOneStage() throws IOException {
        Files.createDirectory(folder.resolve("branch"));
        Topology capture = read("r.yaml", "source: postgresql://db1/shop\ntarget: stage:sqlite:./s.db");
        Topology branch = read("branch/r.yaml", "source: stage:sqlite:../s.db\ntarget: postgresql://db2/shop");
        assertThat(branch.targets().get(0).source())
                .isEqualTo(capture.targets().get(0).target());
    }

    @Test
    void aFileInTheWorkingDirectoryIsNeverPassedOverInSilence() throws IOException {
        assertThatThrownBy(() -> read("r.yaml", "source: postgresql://db1/shop\ntarget: sqlite:pom.xml"))
                .isInstanceOf(WrongInputException.class)
                .hasMessageContainingAll(
                        "line 2", Path.of("pom.xml").toRealPath().toString(), "absolute path");
    }

    private Topology read(String name, String text) throws IOException {
        return ReplicationFile.read(Files.writeString(folder.resolve(name), text), Map.of());
    }
}
