package millrace.app.script;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import millrace.api.ReplicationScript;

/** Compiles one source file in memory, against the process's class path. */
final class SourceCompiler {
    private static final int MOST_ERRORS = 10;
    private static final List<String> OPTIONS =
            List.of("-proc:none", "-g", "-nowarn", "-implicit:none", "-XDstringConcat=inline");

    private SourceCompiler() {}

    /** One compiler at a time keeps many replications within their memory. */
    static synchronized ScriptClass compile(Path file) throws IOException, ClassNotFoundException {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        if (compiler == null) {
            throw ScriptFile.wrong(
                    "this Java has no compiler for " + file,
                    "run Millrace on a JDK, or name the script as a class in a jar",
                    null);
        }
        DiagnosticCollector<JavaFileObject> findings = new DiagnosticCollector<>();
        Map<String, ByteArrayOutputStream> classes = new HashMap<>();
        try (StandardJavaFileManager files = compiler.getStandardFileManager(findings, Locale.ROOT, UTF_8)) {
            compiler.getTask(null, inMemory(files, classes), findings, OPTIONS, null, files.getJavaFileObjects(file))
                    .call();
        }
        String errors = findings.getDiagnostics().stream()
                .filter(finding -> finding.getKind() == Diagnostic.Kind.ERROR)
                .limit(MOST_ERRORS)
                .map(error -> file + ":" + error.getLineNumber() + ": " + error.getMessage(Locale.ROOT))
                .collect(joining("\n"));
        if (!errors.isEmpty()) {
            throw ScriptFile.wrong(
                    "the script does not compile:\n" + errors,
                    "correct it, and save it as UTF-8 with no byte order mark",
                    null);
        }
        String simple = file.getFileName().toString().replaceFirst("\\.java$", "");
        Class<?> named = loaderOf(file, classes)
                .loadClass(classes.keySet().stream()
                        .filter(name -> name.endsWith("." + simple))
                        .findAny()
                        .orElse(simple));
        List<String> classFiles = classes.values().stream()
                .map(bytes -> ConstantPools.asText(bytes.toByteArray()))
                .toList();
        return new ScriptClass(named, new ConstantPools(() -> classFiles)::hold);
    }

    private static JavaFileManager inMemory(StandardJavaFileManager files, Map<String, ByteArrayOutputStream> classes) {
        return new ForwardingJavaFileManager<>(files) {
            @Override
            public JavaFileObject getJavaFileForOutput(
                    Location location, String name, JavaFileObject.Kind kind, FileObject sibling) {
                return new SimpleJavaFileObject(URI.create("memory:/class"), kind) {
                    @Override
                    public OutputStream openOutputStream() {
                        return classes.computeIfAbsent(name, unused -> new ByteArrayOutputStream());
                    }
                };
            }
        };
    }

    /** Its name tells the script's own frames in a stack trace. */
    private static ClassLoader loaderOf(Path file, Map<String, ByteArrayOutputStream> classes) {
        return new ClassLoader(file.toString(), ReplicationScript.class.getClassLoader()) {
            @Override
            protected Class<?> findClass(String name) throws ClassNotFoundException {
                ByteArrayOutputStream bytes = classes.get(name);
                if (bytes == null) {
                    throw new ClassNotFoundException(name);
                }
                return defineClass(name, bytes.toByteArray(), 0, bytes.size());
            }
        };
    }
}
