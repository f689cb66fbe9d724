package dev.porthole.sqlguard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.core.Engine;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A library user adds only the drivers that they need. */
class WithoutDriversTest {
    /** Runs where no driver is. */
    public static final class Check implements Function<String, List<String>> {
        @Override
        public List<String> apply(String engine) {
            return SqlGuard.check(Engine.named(engine), "SELECT id FROM people").tables();
        }
    }

    @ParameterizedTest
    @EnumSource
    @SuppressWarnings("unchecked")
    void theGuardNeedsNoDriver(Engine engine) throws Exception {
        List<URL> kept = new ArrayList<>();
        String[] classPath = System.getProperty("java.class.path").split(File.pathSeparator, -1);
        for (String entry : classPath) {
            File file = new File(entry);
            if (!file.getName().matches("(mssql-jdbc|postgresql|mariadb-java-client|sqlite-jdbc)-\\d.*")) {
                kept.add(file.toURI().toURL());
            }
        }
        assertThat(kept).hasSize(classPath.length - Engine.values().length);
        try (URLClassLoader loader =
                new URLClassLoader(kept.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            Object check =
                    loader.loadClass(Check.class.getName()).getConstructor().newInstance();
            assertThat(((Function<String, List<String>>) check).apply(engine.id()))
                    .containsExactly("people");
        }
    }
}
