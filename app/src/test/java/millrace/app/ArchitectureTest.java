package millrace.app;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages(
                    "millrace.api",
                    "millrace.engine",
                    "millrace.sql",
                    "millrace.postgres",
                    "millrace.mysql",
                    "millrace.embedded",
                    "millrace.jdbc",
                    "millrace.stage",
                    "millrace.kafka",
                    "millrace.web",
                    "millrace.app");

    @ParameterizedTest
    @CsvSource({
        "api, ''",
        "engine, com.dynatrace.hash4j..",
        "sql, com.fasterxml.jackson.jr..",
        "postgres, millrace.sql.. org.postgresql.. javax.net.. jdk.net..",
        "mysql, millrace.sql.. org.mariadb.jdbc.. com.github.shyiko.. com.github.luben.. javax.net..",
        "embedded, millrace.jdbc.. millrace.sql.. org.sqlite.. org.duckdb..",
        "jdbc, millrace.sql..",
        "stage, millrace.sql..",
        "kafka, millrace.sql.. org.apache.kafka.. com.fasterxml.jackson..",
        "web, millrace.engine.. com.sun.net.httpserver.. com.fasterxml.jackson.jr.. io.micrometer.."
    })
    void modulesDependInwardOnly(String module, String more) {
        String own = "millrace." + module + "..";
        classes()
                .that()
                .resideInAPackage(own)
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage((own + " millrace.api.. java.. org.jspecify.. " + more)
                        .strip()
                        .split(" "))
                .check(CLASSES);
    }

    @Test
    void theCoreKnowsNoSql() {
        noClasses()
                .that()
                .resideInAnyPackage("millrace.api..", "millrace.engine..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("java.sql..")
                .check(CLASSES);
    }

    @Test
    void theCommandsKnowNoEngine() {
        noClasses()
                .that()
                .resideInAPackage("millrace.app..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "millrace.postgres..",
                        "millrace.mysql..",
                        "millrace.embedded..",
                        "millrace.jdbc..",
                        "millrace.stage..",
                        "millrace.kafka..",
                        "org.apache.kafka..",
                        "millrace.sql..",
                        "org.postgresql..")
                .check(CLASSES);
    }

    @Test
    void connectorPackagesAndCommandsFormNoCycle() {
        slices().matching("millrace.postgres.(*)..").should().beFreeOfCycles().check(CLASSES);
        slices().matching("millrace.mysql.(*)..").should().beFreeOfCycles().check(CLASSES);
        slices().matching("millrace.sql.(*)..").should().beFreeOfCycles().check(CLASSES);
        slices().matching("millrace.engine.(*)..").should().beFreeOfCycles().check(CLASSES);
        slices().matching("millrace.web.(*)..").should().beFreeOfCycles().check(CLASSES);
        slices().matching("millrace.app.(*)..").should().beFreeOfCycles().check(CLASSES);
    }

    @Test
    void everyPackageSaysWhatItOwns() {
        assertThat(CLASSES)
                .allSatisfy(type -> assertThat(type.getPackage().tryGetPackageInfo())
                        .as(type.getPackageName())
                        .isPresent());
    }
}
