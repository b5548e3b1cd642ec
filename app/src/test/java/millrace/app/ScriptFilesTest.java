package millrace.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import javax.tools.ToolProvider;
import millrace.testkit.Postgres;
import millrace.testkit.Product;
import millrace.testkit.TestDatabase;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScriptFilesTest {
    @Test
    void aClassInAJarRunsAndNoCompilerOrLibraryIsLoadedUnasked(@TempDir Path folder) throws IOException {
        Path code = Files.writeString(folder.resolve("Hooks.java"), """
                package com.example;
                public class Hooks implements millrace.api.ReplicationScript {
                    @Override public void onAfterRefresh(millrace.api.Refresh refresh) { log("loaded " + refresh.tables()); }
                }
                """);
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", code.toString()))
                .isZero();
        try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(folder.resolve("hooks.jar")))) {
            jar.putNextEntry(new JarEntry("com/example/Hooks.class"));
            Files.copy(folder.resolve("Hooks.class"), jar);
        }
        try (TestDatabase source = Postgres.NEWEST.source();
                TestDatabase target = Postgres.NEWEST.target();
                Product product = new Product(folder, source.address(), target.address())) {
            source.sql("CREATE TABLE widgets (id int PRIMARY KEY)");
            product.write(
                    "r.yaml",
                    "source: ${SOURCE}\ntarget: ${TARGET}\ninterval: 1h\nscript: hooks.jar#com.example.Hooks\n");
            product.addJavaOption("-Xlog:class+load:file=classes.txt");
            Product.Running running = product.start("run", "r.yaml");
            running.awaitOutput("Applied");
            assertThat(running.stop()).contains("loaded [widgets]");
            assertThat(folder.resolve("classes.txt"))
                    .content()
                    .contains("com.example.Hooks")
                    .doesNotContain("dev.cel.", "com.cronutils.", "com.sun.tools.javac.");
        }
    }
}
