package millrace.app.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.Node;

/** Reads YAML into nodes that know their lines. */
final class Yaml {
    private static final int MAX_BYTES = 2 << 20;

    private Yaml() {}

    static Node read(Path path) {
        return compose(path.toString(), bytes(path));
    }

    /** A failure begins with {@code where}. */
    static Node parse(String text, String where) {
        return compose(where, text.getBytes(UTF_8));
    }

    /** The library's own messages quote the line, which may hold a password. Only the place and the cause are passed on. */
    private static Node compose(String path, byte[] bytes) {
        try {
            return new Compose(LoadSettings.builder().build())
                    .composeInputStream(new ByteArrayInputStream(bytes))
                    .orElseThrow(() -> new WrongInputException(
                            path + " is empty; `millrace init SOURCE TARGET` prints one to start from"));
        } catch (MarkedYamlEngineException e) {
            throw new WrongInputException(
                    path + ", line " + (e.getProblemMark().map(Mark::getLine).orElse(0) + 1)
                            + ": this is not valid YAML (" + e.getProblem()
                            + "). Use plain spaces, not tabs or no-break spaces,"
                            + " put one after each key's colon,"
                            + " and quote a value that starts with * or holds `: `");
        } catch (YamlEngineException e) {
            throw new WrongInputException(path + " is not YAML text; save it as plain text in UTF-8");
        } catch (StackOverflowError e) {
            throw new WrongInputException(path + " nests too deeply to be a replication file");
        }
    }

    private static byte[] bytes(Path path) {
        try (InputStream in = Files.newInputStream(path)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new WrongInputException(
                        path + " is larger than 2 MiB; use patterns such as sales.* under `tables`");
            }
            return bytes;
        } catch (NoSuchFileException e) {
            throw new WrongInputException(
                    "there is no file " + path + "; give a replication file, or a source's and a target's address");
        } catch (IOException e) {
            throw new WrongInputException("cannot read " + path + " as a replication file: " + e.getMessage());
        }
    }
}
