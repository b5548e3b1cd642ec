package millrace.app.script;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Collections;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import millrace.api.Change;
import millrace.api.ReplicationScript;
import millrace.engine.script.Script;

/**
 * A script's class.
 *
 * @param keepsRows whether any class of its file or jar names {@link Change#keepRow}
 */
record ScriptClass(Class<?> type, boolean keepsRows) {
    /** The method's name as an entry of a constant pool: the tag of a text, its length in two bytes, and the text. */
    private static final String KEEP_ROW = "\1\0\7keepRow";

    /** A script's jar may include the interface itself. */
    private static final String API = Change.class.getPackageName().replace('.', '/') + "/";

    static ScriptClass inJar(Path jar, String name) throws IOException, ClassNotFoundException {
        ClassLoader loader = new URLClassLoader(
                jar.toString(), new URL[] {jar.toUri().toURL()}, ReplicationScript.class.getClassLoader());
        Class<?> type = loader.loadClass(name);
        // Only that event can keep a row, and a jar with its libraries takes seconds to read.
        return new ScriptClass(type, Script.seesMappedChanges(type) && keepsRows(jar));
    }

    static boolean keepsRows(byte[] classFile) {
        return new String(classFile, ISO_8859_1).contains(KEEP_ROW);
    }

    private static boolean keepsRows(Path jar) throws IOException {
        try (JarFile file = new JarFile(jar.toFile())) {
            for (JarEntry entry : Collections.list(file.entries())) {
                if (entry.getName().endsWith(".class")
                        && !entry.getName().startsWith(API)
                        && keepsRows(file.getInputStream(entry).readAllBytes())) {
                    return true;
                }
            }
        }
        return false;
    }
}
