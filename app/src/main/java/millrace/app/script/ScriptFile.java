package millrace.app.script;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.lang.reflect.Constructor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import millrace.api.ReplicationScript;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.engine.script.Script;
import org.jspecify.annotations.Nullable;

/**
 * Where a script is: a Java source file, or a class in a jar.
 *
 * @param jarredClass the class's binary name, or null for a source file
 */
public record ScriptFile(Path path, @Nullable String jarredClass) {
    private static final String SOURCE = ".java";
    private static final Pattern IN_JAR = Pattern.compile("(?i)(.+\\.jar)#([\\w.$]+)");

    /** A relative path starts at the folder. Throws an {@link IllegalArgumentException} that says how to name one. */
    public static ScriptFile parse(String text, Path folder) {
        Matcher inJar = IN_JAR.matcher(text);
        if (!inJar.matches() && !text.endsWith(SOURCE)) {
            throw new IllegalArgumentException(
                    "a script is a file like Hooks.java, or a class in a jar, like hooks.jar#com.example.Hooks");
        }
        return inJar.matches()
                ? new ScriptFile(folder.resolve(inJar.group(1)).normalize(), inJar.group(2))
                : new ScriptFile(folder.resolve(text).normalize(), null);
    }

    /** One instance, which is made when it is first needed. */
    public Script script() {
        return new Script(
                jarredClass != null ? jarredClass : path.getFileName().toString(),
                path.toAbsolutePath().normalize() + (jarredClass != null ? "#" + jarredClass : ""),
                this::instantiate);
    }

    private Script.Made instantiate() {
        if (!Files.isRegularFile(path)) {
            throw wrong(
                    "there is no script " + path.toAbsolutePath(),
                    "correct its path. One in a replication file starts at that file's folder",
                    null);
        }
        try {
            ScriptClass found =
                    jarredClass == null ? SourceCompiler.compile(path) : ScriptClass.inJar(path, jarredClass);
            Class<?> type = found.type();
            if (!ReplicationScript.class.isAssignableFrom(type)) {
                throw wrong(
                        type.getName() + " in " + path + " is no script",
                        "have it implement millrace.api.ReplicationScript",
                        null);
            }
            Constructor<?> constructor = type.getDeclaredConstructor();
            constructor.setAccessible(true);
            return new Script.Made((ReplicationScript) constructor.newInstance(), found.names());
        } catch (ClassNotFoundException e) {
            throw wrong(
                    path + " has no class " + e.getMessage(),
                    "name a source file's class as its file, and one in a jar with its package",
                    e);
        } catch (ReflectiveOperationException | LinkageError | IOException e) {
            throw wrong(
                    "the script " + path + " cannot be started: " + requireNonNullElse(e.getCause(), e),
                    "give its class a constructor that takes nothing and does not fail",
                    e);
        }
    }

    static ReplicationException wrong(String cause, String remedy, @Nullable Throwable failure) {
        return new ReplicationException(
                ReplicationException.Kind.FATAL, new Problem(null, cause, remedy).toString(), failure);
    }
}
