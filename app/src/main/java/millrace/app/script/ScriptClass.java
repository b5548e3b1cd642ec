package millrace.app.script;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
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

    /** The jar stays open, as it does for its loader. */
    static ScriptClass inJar(Path jar, String name) throws IOException, ClassNotFoundException {
        ClassLoader loader = new URLClassLoader(
                jar.toString(), new URL[] {jar.toUri().toURL()}, ReplicationScript.class.getClassLoader());
        Class<?> type = loader.loadClass(name);
        JarFile file = new JarFile(jar.toFile());
        return new ScriptClass(type, new ConstantPools(() -> usersOfApi(file))::hold);
    }

    private static List<String> usersOfApi(JarFile jar) {
        try {
            List<String> users = new ArrayList<>();
            for (JarEntry entry : Collections.list(jar.entries())) {
                if (entry.getName().endsWith(".class") && !entry.getName().startsWith(API)) {
                    String classFile =
                            ConstantPools.asText(jar.getInputStream(entry).readAllBytes());
                    if (classFile.contains(API)) {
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
