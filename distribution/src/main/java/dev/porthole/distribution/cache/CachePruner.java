package dev.porthole.distribution.cache;

import static java.util.Objects.requireNonNull;

import dev.porthole.distribution.install.Installation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/**
 * Deletes the caches that nothing will use again. They lie in {@code INSTALLATION/BUILD-JDK}, and only a folder with an
 * {@code origin} file is taken for one.
 */
record CachePruner(ClassCache current) {
    private static final String ORIGIN = "origin";

    /** Notes what the current cache was made from, and deletes those whose Porthole or JDK is gone or replaced. */
    void prune() throws IOException {
        Files.write(
                current.folder().resolve(ORIGIN),
                List.of(
                        current.installation().root().toString(),
                        current.installation().javaHome().toString()));
        Path all = requireNonNull(requireNonNull(current.folder().getParent()).getParent());
        List<Path> origins;
        try (Stream<Path> found = Files.find(all, 3, (path, attributes) -> path.endsWith(ORIGIN))) {
            origins = found.toList();
        }
        for (Path origin : origins) {
            Path folder = requireNonNull(origin.getParent());
            if (!folder.equals(current.folder()) && isObsolete(folder, Files.readAllLines(origin))) {
                FileUtils.deleteQuietly(folder.toFile());
                // This succeeds only once the installation has no cache left.
                requireNonNull(folder.getParent()).toFile().delete();
            }
        }
    }

    private static boolean isObsolete(Path folder, List<String> origin) {
        return origin.size() == 2
                && !new ClassCache(new Installation(Path.of(origin.get(0)), Path.of(origin.get(1))), folder)
                        .hasSameSources();
    }
}
