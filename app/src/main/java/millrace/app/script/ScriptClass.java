package millrace.app.script;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import millrace.api.Change;
import millrace.api.ReplicationScript;

/**
 * A script's class.
 *
 * @param names whether any class of its file, or of those in its jar that use the API, names this method or holds this text
 */
record ScriptClass(Class<?> type, Predicate<String> names) {
    /** A script's jar may include the interface itself. */
    private static final String API = Change.class.getPackageName().replace('.', '/') + "/";

    /** A jar with its libraries takes seconds to read, so that waits for a question. It stays open, as it does for its loader. */
    static ScriptClass inJar(Path jar, String name) throws IOException, ClassNotFoundException {
        ClassLoader loader = new URLClassLoader(
                jar.toString(), new URL[] {jar.toUri().toURL()}, ReplicationScript.class.getClassLoader());
        Class<?> type = loader.loadClass(name);
        JarFile file = new JarFile(jar.toFile());
        Map<JarFile, List<byte[]>> read = new ConcurrentHashMap<>();
        return new ScriptClass(type, word -> names(read.computeIfAbsent(file, ScriptClass::usersOfApi), word));
    }

    /** An entry of a constant pool is the tag of a text, its length in two bytes, and the text. */
    static boolean names(List<byte[]> classFiles, String word) {
        String encoded = new String(word.getBytes(UTF_8), ISO_8859_1);
        return classFiles.stream().anyMatch(classFile -> holds(classFile, "\1\0" + (char) encoded.length() + encoded));
    }

    private static boolean holds(byte[] classFile, String bytes) {
        return new String(classFile, ISO_8859_1).contains(bytes);
    }

    private static List<byte[]> usersOfApi(JarFile jar) {
        try {
            List<byte[]> users = new ArrayList<>();
            for (JarEntry entry : Collections.list(jar.entries())) {
                if (entry.getName().endsWith(".class") && !entry.getName().startsWith(API)) {
                    byte[] classFile = jar.getInputStream(entry).readAllBytes();
                    if (holds(classFile, API)) {
                        users.add(classFile);
                    }
                }
            }
            return users;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
