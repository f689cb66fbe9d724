package dev.porthole.distribution;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.inject.AbstractModule;
import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.porthole.core.spi.Databases;
import dev.porthole.core.spi.Ports;
import dev.porthole.sqlguard.internal.Engines;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds the rules of docs/architecture.md. */
class ArchitectureTest {
    private static final String CORE = "dev.porthole.core..";
    private static final String SQLGUARD = "dev.porthole.sqlguard..";
    private static final String ENGINES = "dev.porthole.sqlguard.internal.engine";
    private static final String[] ADAPTERS = {"dev.porthole.mcp..", "dev.porthole.cli..", "dev.porthole.setup.."};

    private static JavaClasses product;

    @BeforeAll
    static void importProduct() {
        ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
        product = new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests())
                .withImportOption(location -> !location.contains("-tests.jar"))
                .importPackages("dev.porthole");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            core        |
            sqlguard    | net.sf.jsqlparser com.zaxxer.hikari com.fasterxml.jackson org.apache.commons.io org.apache.commons.validator com.google.i18n.phonenumbers com.microsoft.sqlserver microsoft.sql org.postgresql org.mariadb org.sqlite
            credentials | com.github.javakeyring com.fasterxml.jackson org.apache.commons.io
            mcp         | com.google.inject jakarta io.modelcontextprotocol reactor org.reactivestreams com.fasterxml.jackson io.javalin org.eclipse.jetty
            cli         | com.google.inject jakarta picocli com.fasterxml.jackson org.apache.commons.io
            setup       | com.google.inject jakarta com.fasterxml.jackson io.javalin org.eclipse.jetty
            """)
    void aModuleUsesOnlyCoreAndItsOwnLibraries(String module, String libraries) {
        String own = "dev.porthole." + module;
        String allowed = "java javax org.w3c.dom org.xml.sax org.jspecify dev.porthole.core " + own + " "
                + requireNonNullElse(libraries, "");
        classes()
                .that()
                .resideInAPackage(own + "..")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(Arrays.stream(allowed.split(" "))
                        .map(name -> name + "..")
                        .toArray(String[]::new))
                .check(product);
    }

    @Test
    void coreDoesNoInputOrOutput() {
        noClasses()
                .that()
                .resideInAPackage(CORE)
                .should()
                .dependOnClassesThat(
                        resideInAnyPackage("java.io..", "java.net..", "java.nio.channels..", "java.nio.file..")
                                .and(not(belongToAnyOf(
                                        IOException.class,
                                        UncheckedIOException.class,
                                        Serializable.class,
                                        Path.class,
                                        InvalidPathException.class)))
                                .or(belongToAnyOf(ProcessBuilder.class)))
                .orShould()
                .callMethod(System.class, "getenv", String.class)
                .orShould()
                .callMethod(System.class, "getenv")
                .check(product);
    }

    @Test
    void onlySqlguardTouchesJdbc() {
        noClasses()
                .that()
                .resideOutsideOfPackage(SQLGUARD)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.sql..", "javax.sql..")
                .check(product);
    }

    @Test
    void adaptersGoThroughTheFrontDoor() {
        noClasses()
                .that()
                .resideInAnyPackage(ADAPTERS)
                .should()
                .dependOnClassesThat(resideInAPackage("dev.porthole.core.internal..")
                        .and(not(resideInAPackage("dev.porthole.core.internal.text")))
                        .or(belongToAnyOf(Ports.class, Databases.class)))
                .check(product);
    }

    @Test
    void theDistributionUsesNoModulesInternals() {
        noClasses()
                .that()
                .resideInAPackage("dev.porthole.distribution..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.porthole..internal..")
                .check(product);
    }

    @Test
    void eachAdapterOffersOneGuiceModule() {
        assertThat(product.that(resideInAnyPackage(ADAPTERS)))
                .filteredOn(type -> type.isAssignableTo(AbstractModule.class))
                .extracting(JavaClass::getSimpleName)
                .containsExactlyInAnyOrder("McpModule", "CliModule", "SetupWebModule");
    }

    @Test
    void onlyTheDistributionWritesToSystemOut() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.porthole.distribution..")
                .should()
                .accessField(System.class, "out")
                .check(product);
    }

    @Test
    void enginesDoNotKnowEachOther() {
        slices().matching(ENGINES + ".(*)..").should().notDependOnEachOther().check(product);
    }

    @Test
    void anEngineIsRegisteredInOnePlace() {
        noClasses()
                .that(not(resideInAPackage(ENGINES + ".*..")).and(not(belongToAnyOf(Engines.class))))
                .should()
                .dependOnClassesThat()
                .resideInAPackage(ENGINES + ".*..")
                .check(product);
    }

    @ParameterizedTest
    @CsvSource({
        "sqlserver, SqlServer, com.microsoft.sqlserver",
        "postgres,  Postgres,  org.postgresql",
        "mysql,     MySql,     org.mariadb",
        "sqlite,    Sqlite,    org.sqlite"
    })
    void anEngineHasTheSamePartsAsItsSiblingsAndKeepsItsDriverToItself(String engine, String prefix, String driver) {
        assertThat(product.getPackage(ENGINES + "." + engine).getClasses())
                .extracting(JavaClass::getSimpleName)
                .containsAll(Stream.of(
                                "Engine",
                                "Dialect",
                                "Connector",
                                "Reading",
                                "Relations",
                                "Catalog",
                                "Inspector",
                                "Writing",
                                "Dumper")
                        .map(part -> prefix + part)
                        .toList());
        noClasses()
                .that()
                .resideInAPackage(SQLGUARD)
                .and()
                .resideOutsideOfPackage(ENGINES + "." + engine)
                .should()
                .dependOnClassesThat()
                .resideInAPackage(driver + "..")
                .check(product);
    }

    @Test
    void everyPackageIsNullMarkedAndNamedForWhatItDoes() {
        assertThat(product.stream().map(JavaClass::getPackage).distinct()).allSatisfy(javaPackage -> {
            assertThat(javaPackage.isAnnotatedWith(NullMarked.class))
                    .as("%s is @NullMarked", javaPackage.getName())
                    .isTrue();
            assertThat(javaPackage.getRelativeName()).isNotIn("util", "utils", "impl", "common");
        });
    }
}
