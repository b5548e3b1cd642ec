package millrace.app.script;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import millrace.api.Change;
import millrace.api.ReplicationScript;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScriptClassTest {
    @TempDir
    Path folder;

    static final class Hooks implements ReplicationScript {
        @Override
        public void onAfterMapping(Change source, Change target) {
            log("mapped: " + keepRows());
        }

        boolean keepRows() {
            return true;
        }
    }

    static final class Helper {
        void mark(Change change) {
            change.keepRow();
        }
    }

    static final class Library {
        void keepRow() {}
    }

    @Test
    void aJarKeepsRowsIfAnyOfItsOwnClassesMay() throws Exception {
        assertThat(keepsRows(Hooks.class, Helper.class)).isTrue();
        assertThat(keepsRows(Hooks.class, Change.class)).isFalse();
        assertThat(keepsRows(Hooks.class, Library.class)).isFalse();
    }

    private boolean keepsRows(Class<?>... classes) throws Exception {
        Path file = Files.createTempFile(folder, "hooks", ".jar");
        try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(file))) {
            for (Class<?> type : classes) {
                String name = type.getName().replace('.', '/') + ".class";
                jar.putNextEntry(new JarEntry(name));
                try (InputStream bytes = type.getClassLoader().getResourceAsStream(name)) {
                    bytes.transferTo(jar);
                }
            }
        }
        return ScriptClass.inJar(file, Hooks.class.getName()).names().test("keepRow");
    }
}
