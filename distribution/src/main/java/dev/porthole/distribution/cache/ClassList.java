package dev.porthole.distribution.cache;

import java.io.IOException;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The classes that the cache holds though the demo does not load them. They go by package, so that new code and new
 * drivers are covered. All of the cache is read at each start, so a package belongs here only if queries use most of it.
 */
final class ClassList {
    private static final Pattern WANTED = Pattern.compile("""
            dev/porthole/(distribution/Main|.*/(engine|jdbc|mask)/)
            | com/microsoft/sqlserver/jdbc/ | mssql/googlecode/ | org/mariadb/jdbc/ | org/postgresql/
            | javax/net/ | sun/security/(ec|rsa|ssl|validator|x509)/                    # TLS
            | java/lang/management/ | java/net/(Inet|Socket) | jdk/net/ | sun/nio/ch/N  # connecting
            """, Pattern.COMMENTS);

    /** Translations, and the largest parts of those packages that a query does not reach. */
    private static final Pattern UNUSED = Pattern.compile("""
            Resource_ | /(translation|ds|ed|ed25519|largeobject|osgi|pool|sspi)/
            | Bulk | CallableStatement | ColumnEncryption | DatabaseMetaData | DataSource | DTLS | Enclave
            | Updatable | XA
            """, Pattern.COMMENTS);

    private ClassList() {}

    /** Their names, from this JDK and the jars in {@code lib}. */
    static List<String> of(Path lib) throws IOException {
        List<String> classes = new ArrayList<>();
        for (ModuleReference module : ModuleFinder.ofSystem().findAll()) {
            try (ModuleReader reader = module.open()) {
                classes.addAll(among(reader.list()));
            }
        }
        try (DirectoryStream<Path> jars = Files.newDirectoryStream(lib, "*.jar")) {
            for (Path jar : jars) {
                try (JarFile file = new JarFile(jar.toFile(), false, JarFile.OPEN_READ, Runtime.version())) {
                    classes.addAll(among(file.versionedStream().map(JarEntry::getName)));
                }
            }
        }
        return classes;
    }

    private static List<String> among(Stream<String> files) {
        return files.filter(
                        file -> file.endsWith(".class") && WANTED.matcher(file).lookingAt())
                .filter(UNUSED.asPredicate().negate())
                .map(file -> file.substring(0, file.lastIndexOf('.')).replace('/', '.'))
                .toList();
    }
}
